#include "app/cli/check_text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/result_text.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::cli {

std::string check_text(const ModelCheck& check, const Machine& machine) {
  std::vector<TableRow> rows{
      {"kernel", "size", "nodes", "ranks", "threads", "predicted", "measured", "error", "spread"}};
  for (const CheckedCase& one : check.cases) {
    const KernelCall& call = one.trial.call;
    rows.push_back({call.name.str(), fmt::to_string(fmt::group_digits(call.size)), std::to_string(one.trial.nodes),
                    std::to_string(call.ranks), std::to_string(call.threads), format_amount(one.predicted.value, "s"),
                    format_amount(one.trial.median().value, "s"), fmt::format("{:+.1f}%", one.error() * 100),
                    percent(one.trial.spread()), one.trial.disturbed ? "disturbed" : ""});
  }
  return table(rows) + '\n' +
         labelled("Machine",
                  fmt::format("{}: {}, {}", machine.name, machine.processor, counted(machine.cores, "core"))) +
         labelled("Median error",
                  fmt::format("{} over {} not used in fitting; the largest is {}", percent(check.median_error),
                              counted(std::ssize(check.cases), "case"), percent(check.largest_error))) +
         labelled("Spread",
                  fmt::format("{} between two runs of the same case, at the median", percent(check.median_spread)));
}

Json check_json(const ModelCheck& check, const Machine& machine) {
  Json cases = Json::array();
  for (const CheckedCase& one : check.cases) {
    const KernelCall& call = one.trial.call;
    Json runs = Json::array();
    for (const Seconds time : one.trial.times) runs.push_back(time.value);
    cases.push_back({{"kernel", call.name.str()},
                     {"size", call.size},
                     {"iterations", call.iterations},
                     {"nodes", one.trial.nodes},
                     {"ranks", call.ranks},
                     {"threads", call.threads},
                     {"predicted_s", one.predicted.value},
                     {"measured_s", one.trial.median().value},
                     {"error", std::abs(one.error())},
                     {"spread", one.trial.spread()},
                     {"disturbed", one.trial.disturbed},
                     {"runs_s", runs}});
  }
  return {{"machine", machine.name},
          {"processor", machine.processor},
          {"cores", machine.cores},
          {"median_error", check.median_error},
          {"largest_error", check.largest_error},
          {"median_spread", check.median_spread},
          {"cases", cases}};
}

}  // namespace twinrack::cli
