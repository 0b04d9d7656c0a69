#pragma once

#include <string_view>

#include "model/formats/results_json.hpp"
#include "model/live/forecast/change_cost.hpp"
#include "model/live/forecast/request_answer.hpp"
#include "model/live/twin.hpp"

/// Times are seconds from the snapshot's moment, and null for what does not happen within the horizon.
namespace twinrack::live {

/// In the first bytes of what json_text makes of a report.
inline constexpr std::string_view report_mark = R"("twinrack": "forecast")";

Json report_json(const Report& report);
Json request_json(const RequestAnswer& answer);
Json cost_json(const ChangeCost& cost);

/// Says in a report that the cluster has stopped answering.
void mark_stale(Json& report, std::string_view cause);

}  // namespace twinrack::live
