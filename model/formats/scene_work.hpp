#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/formats/field.hpp"
#include "model/run/run.hpp"
#include "model/run/scene.hpp"

/// The parts of a scene that say what jobs do.
namespace twinrack {

Work read_work(const Field& field, bool on_login_node, const Cluster& baseline);

/// The `work` or `kernel` of an entry of `jobs`, if it has either. Times in it are times on `baseline`.
std::optional<Program> read_program(const Field& entry, const Job& job, const Cluster& baseline);

std::vector<ApplicationClass> read_classes(const Field& classes);

std::map<MeasurementKey, Measurement> read_measurements(const Field& measurements);
/// The `measurements` of a scene that replays this run, as YAML to append to it. Empty if there are none.
std::string measurements_yaml(const Run& run);
/// The same as a list.
Document measurements_of(const Run& run);

}  // namespace twinrack
