#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/formats/results_json.hpp"
#include "model/report/report.hpp"
#include "model/study/wording.hpp"

/// What every kind of report ends with.
namespace twinrack::report {

inline constexpr const char* absent = "–";

struct PowerDraw {
  std::string name;
  std::optional<double> watts;  ///< The mean of all nodes.
  Seconds during = day * 365;
};

/// If `compared`, each row after the first also gets its extra cost.
Section energy_section(const std::vector<PowerDraw>& draws, bool compared, const Options& options);

/// `notes` tell how the input was understood. They quote the input, so an anonymous report only counts them.
Section assumptions_section(std::vector<std::string> assumptions, const std::vector<std::string>& notes,
                            const Options& options);

/// Adds the section on how well a replay matched its log, and the report's caution. `validation` is the JSON of
/// `twinrack validate`, or null, and then `why_not` says why there is none.
void add_validation(Report& report, const Json& validation, const std::string& why_not);

using study::rough_time;
/// "1,234", or for a small mean over replicas "0.4".
std::string count_text(double count);

}  // namespace twinrack::report
