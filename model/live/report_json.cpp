#include "model/live/report_json.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

namespace twinrack::live {
namespace {

Json figure(Seconds time) { return time == never ? Json() : Json(std::llround(time.value)); }
Json figure(double number) { return std::round(number * 1e4) / 1e4; }
Json figure(std::optional<double> number) { return number ? figure(*number) : Json(); }

template <class Value>
void add_estimate(Json& json, const std::string& name, const Estimate<Value>& estimate) {
  const std::string unit = std::is_same_v<Value, Seconds> ? "_s" : "";
  json[name + unit] = figure(estimate.by_habits.likely);
  json[name + "_low" + unit] = figure(estimate.by_habits.low);
  json[name + "_high" + unit] = figure(estimate.by_habits.high);
  json[name + "_by_limits" + unit] = figure(estimate.by_limits);
}

Json errors_json(const Drift::Errors& errors) {
  Json json{{"forecasts", errors.forecasts}};
  for (const auto& [name, error] :
       {std::pair{"by_habits", errors.by_habits}, {"by_limits", errors.by_limits}, {"by_slurm", errors.by_slurm}}) {
    add_statistics(json[name], "error", error.distance);
    json[name]["within_2_min"] = figure(error.close);
    json[name]["no_start_given"] = error.missing;
  }
  return json;
}

Json starts_json(const Report& report) {
  Json jobs = Json::array();
  for (const Forecast::Start& job : report.forecast.starts) {
    const Seconds likely = job.start.by_habits.likely;
    Json& json = jobs.emplace_back(
        Json{{"job_id", to_string(job.id)},
             {"name", job.name.str()},
             {"user", job.user.str()},
             {"partition", job.partition.str()},
             {"reason", job.reason.str()},
             {"stuck", job.is_stuck},
             {"start", likely == never ? Json() : Json(report.scene.workload.calendar.format(likely))}});
    add_estimate(json, "start", job.start);
    json["start_by_slurm_s"] = figure(job.by_slurm);
  }
  return jobs;
}

}  // namespace

Json report_json(const Report& report) {
  const Observation& observation = report.observation;
  Json gaps = Json::array();
  for (const Gap& gap : observation.gaps) gaps.push_back(gap.text());
  Json utilisation = Json::array();
  for (const Forecast::Use& use : report.forecast.utilisation) {
    Json& json = utilisation.emplace_back(Json{{"from_s", figure(use.when.from)}, {"to_s", figure(use.when.to)}});
    add_estimate(json, "cpu", use.cpus);
    if (report.scene.cluster.capacity().gpus > 0) add_estimate(json, "gpu", use.gpus);
  }
  const Drift& drift = report.drift;
  return {{"twinrack", "forecast"},
          {"format", 1},
          {"cluster", report.scene.cluster.name},
          {"slurm_version", observation.version},
          {"time_zero", report.scene.workload.calendar.format({})},
          {"unix_time", figure(observation.now)},
          {"stale", false},
          {"running", report.jobs_in(JobState::Running)},
          {"suspended", report.jobs_in(JobState::Suspended)},
          {"pending", report.jobs_in(JobState::Pending)},
          {"not_visible", std::move(gaps)},
          {"past_jobs", report.habits.jobs()},
          {"draws", report.forecast.draws},
          {"rough", report.effort.rough},
          {"horizon_s", figure(report.forecast.horizon)},
          {"starts", starts_json(report)},
          {"utilisation", std::move(utilisation)},
          {"drift",
           {{"jobs_scored", drift.jobs},
            {"jobs_open", drift.open},
            {"in_range", figure(drift.in_range)},
            {"all", errors_json(drift.all)},
            {"common", errors_json(drift.common)}}}};
}

Json request_json(const RequestAnswer& answer) {
  Json variants = Json::array();
  for (const RequestAnswer::Variant& variant : answer.variants) {
    Json& json = variants.emplace_back(Json{{"changes", quoted_line(variant.changes)},
                                            {"runtime_s", figure(variant.runtime)},
                                            {"refusal", variant.refusal.empty() ? Json() : Json(variant.refusal)}});
    add_estimate(json, "start", variant.start);
    add_estimate(json, "end", variant.end);
  }
  return {{"horizon_s", figure(answer.horizon)}, {"best", answer.best}, {"variants", std::move(variants)}};
}

Json cost_json(const ChangeCost& cost) {
  Json json{{"horizon_s", figure(cost.horizon)}, {"refused_commands", cost.refused_commands}};
  add_estimate(json, "jobs_delayed", cost.delayed);
  add_estimate(json, "jobs_advanced", cost.advanced);
  add_estimate(json, "jobs_stranded", cost.stranded);
  add_estimate(json, "jobs_interrupted", cost.interrupted);
  add_estimate(json, "added_wait", cost.added_wait);
  add_estimate(json, "longest_delay", cost.longest_delay);
  add_estimate(json, "cpu_hours_lost", cost.cpu_hours);
  add_estimate(json, "gpu_hours_lost", cost.gpu_hours);
  if (cost.takes_nodes) add_estimate(json, "nodes_empty", cost.nodes_empty);
  return json;
}

void mark_stale(Json& report, std::string_view cause) {
  report["stale"] = true;
  report["stale_because"] = cause;
}

}  // namespace twinrack::live
