#include "model/demand/demand_mode.hpp"

#include <fmt/core.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack {

std::string demand_text(const DemandMode& mode) {
  std::string text;
  if (mode.growth != 1) text = fmt::format("all jobs x{:g}", mode.growth);
  if (!mode.class_growth.empty()) text += (text.empty() ? "" : ", ") + mode.class_growth;
  if (!text.empty()) text += ", by resampling; ";
  text += mode.users_wait ? "users wait for results before they submit more" : "users submit regardless of waits";
  if (mode.jobs_held_back > 0) {
    text += fmt::format(", which held back {} by {} on average", counted(mode.jobs_held_back, "job"),
                        format_duration(mode.time_held_back / static_cast<double>(mode.jobs_held_back)));
  }
  if (mode.node_mtbf != never) {
    text += fmt::format("; each node fails every {} on average, for {}", format_duration(mode.node_mtbf),
                        format_duration(mode.node_repair));
  }
  return text;
}

}  // namespace twinrack
