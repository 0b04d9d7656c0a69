#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "model/analysis/explanation.hpp"
#include "model/analysis/summary.hpp"
#include "model/analysis/validation.hpp"

/// Results as JSON. A key names its unit, shares are fractions, and a figure that is absent is null.
namespace twinrack {

using Json = nlohmann::ordered_json;

/// What summary.json holds, and `twinrack run --json` prints.
Json summary_json(const Run& run, const Summary& summary);
Json validation_json(const Run& run, const Validation& validation);
Json explanation_json(const Run& run, const Explanation& explanation);
Json period_json(Period period);
Json demand_json(const DemandMode& mode);
Json left_out_json(const std::vector<LeftOut>& left_out);
/// Adds mean_NAME_s, median_NAME_s, p95_NAME_s and max_NAME_s.
void add_statistics(Json& json, const std::string& name, const std::optional<Statistics>& statistics);

/// Indented, with a final line end. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& json);

}  // namespace twinrack
