#pragma once

#include <filesystem>
#include <variant>

#include "model/formats/results_json.hpp"
#include "model/study/results.hpp"

/// What `--json` prints, and a study folder keeps as result.json.
namespace twinrack::study {

inline constexpr int result_format = 1;

Json result_json(const Comparison& comparison);
Json result_json(const Sweep& sweep);
Json result_json(const Plan& plan);

using Result = std::variant<Comparison, Sweep, Plan>;

/// Whether `path` is a study's folder, or a JSON file. Quick: nothing is read.
bool is_result(const std::filesystem::path& path);
/// Throws InputError if the result is missing, damaged or of a later format.
Result read_result(const std::filesystem::path& path);

}  // namespace twinrack::study
