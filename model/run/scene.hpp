#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/scheduler/action.hpp"
#include "model/scheduler/policy.hpp"
#include "model/work/application_class.hpp"
#include "model/workload/workload.hpp"

namespace twinrack {

/// A file that the resolved scene names, and where it was read from.
struct SceneInput {
  std::string name;
  std::filesystem::path source;
};

/// A job, and its kernel's call as text.
using MeasurementKey = std::pair<JobId, std::string>;

struct ShellSetup;

/// A line for an interactive allocation, or Ctrl-C for a job that has the terminal.
struct TypedLine {
  Seconds at;
  std::int64_t job = 0;
  std::shared_ptr<const Script> script;
};

/// Everything that decides a run.
struct Scene {
  std::string title;
  Policy policy = Policy::Slurm;
  std::uint64_t seed = 1;
  Cluster cluster;
  Workload workload;
  /// The hardware that the scene's times refer to, if that is not `cluster`.
  std::optional<Cluster> baseline;
  std::vector<ApplicationClass> classes;
  std::map<MeasurementKey, Measurement> measurements;  ///< From an earlier run, in place of the real cores.
  std::vector<TimedAction> actions;                    ///< In order of time.
  std::vector<TypedLine> typed_lines;                  ///< Likewise.
  std::shared_ptr<const ShellSetup> shell;  ///< Null if the scene has no `shell`, and nothing is typed in it.
  Seconds now;  ///< For a snapshot: when it was taken. What lies before really happened, and nothing changes it.
  /// What the user should know of how the input was understood: settings not modelled, assumptions made.
  std::vector<std::string> notes;

  /// The platform as one YAML document, with every `--set` applied. It builds `cluster` again, but for the accounts.
  std::string platform_yaml;
  /// The scene as YAML with the platform and every option in it. Beside copies of `inputs`, it gives the same run.
  std::string resolved_yaml;
  std::vector<SceneInput> inputs;
};

}  // namespace twinrack
