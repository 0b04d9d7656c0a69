#include "model/diagnosis/diagnosis_json.hpp"

#include <nlohmann/json.hpp>

namespace twinrack {
namespace {

Json capacity_json(const CapacitySplit& split, const std::optional<Unused>& unused) {
  if (split.capacity == 0) return {};
  Json json;
  json["capacity"] = static_cast<std::int64_t>(split.capacity);
  json["allocated"] = split.mean_allocated / split.capacity;
  for (std::size_t cause = 0; cause < idle_causes.size(); ++cause)
    json["idle"][idle_causes[cause].key] = split.mean_idle[cause] / split.capacity;
  json["allocated_but_unused"] = unused ? Json(unused->amount / split.capacity) : Json();
  json["allocated_with_known_use"] = unused ? unused->of_known / split.capacity : 0;
  return json;
}

Json row_json(const WaitRow& row) {
  Json json{{"name", row.name}, {"started", row.started}, {"not_started", row.not_started}};
  add_statistics(json["from_submit"], "wait", row.from_submit);
  add_statistics(json["from_eligible"], "wait", row.from_eligible);
  return json;
}

}  // namespace

Json diagnosis_json(const Run& run, const Diagnosis& diagnosis) {
  Json json;
  json["title"] = run.title;
  json["bottleneck"] = to_string(diagnosis.bottleneck.kind);
  json["answer"] = diagnosis.bottleneck.headline + ' ' + diagnosis.bottleneck.text;
  json["demand"] = demand_json(run.demand);
  json["period"] = period_json(diagnosis.period);
  json["sampled"] = diagnosis.capacity.sampled;
  json["cores"] = capacity_json(diagnosis.capacity.cores, diagnosis.unused_cores);
  json["gpus"] = capacity_json(diagnosis.capacity.gpus, diagnosis.unused_gpus);
  const WaitSplit& waits = diagnosis.capacity.waits;
  for (std::size_t cause = 0; cause < wait_causes.size(); ++cause)
    json["waited_for"][wait_causes[cause].key] = {{"direct_s", waits.direct[cause]},
                                                  {"indirect_s", waits.indirect[cause]}};
  for (std::size_t activity = 0; activity < diagnosis.held.by_activity.size(); ++activity) {
    const auto [spent, lost] = diagnosis.held.by_activity[activity];
    json["held_time"][to_string(static_cast<Activity>(activity))] = {{"spent", spent}, {"lost_to_contention", lost}};
  }
  json["storage_load"] = diagnosis.held.storage_load;
  json["waits"]["all"] = row_json(diagnosis.all_jobs);
  for (const WaitTable& table : diagnosis.waits) {
    Json& rows = json["waits"][table.by] = Json::array();
    for (const WaitRow& row : table.rows) rows.push_back(row_json(row));
  }
  return json;
}

}  // namespace twinrack
