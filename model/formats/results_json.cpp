#include "model/formats/results_json.hpp"

#include <nlohmann/json.hpp>

#include "model/formats/run_stream.hpp"

namespace twinrack {
namespace {

Json or_null(std::optional<double> number) { return number ? Json(*number) : Json(); }

Json or_null(Seconds moment) { return moment == never ? Json() : Json(moment.value); }

Json program_json(const Run& run, const ProgramRecord& program) {
  Json json;
  json["job_id"] = to_string(run.history.attempts[program.attempt].id);
  json["name"] = program.name.str();
  json["predicted_s"] = program.predicted.value;
  json["measured_s"] = or_null(program.measured);
  json["recorded_s"] = or_null(program.recorded);
  json["failure"] = program.failure.empty() ? Json() : Json(program.failure.str());
  return json;
}

Json ids_json(const Run& run, const std::vector<AttemptId>& attempts) {
  Json json = Json::array();
  for (const AttemptId id : attempts) json.push_back(to_string(run.history.attempts[id].id));
  return json;
}

Json stretch_json(const Run& run, const Stretch& stretch) {
  Json json;
  json["from_s"] = stretch.when.from.value;
  json["to_s"] = or_null(stretch.when.to);
  json["reason"] = stretch.code.str();
  json["causes"] = Json::array();
  for (const Cause& cause : stretch.causes) {
    Json& entry = json["causes"].emplace_back();
    entry["cause"] = cause.kind;
    entry["duration_s"] = or_null(cause.duration);
    entry["text"] = cause.text;
    entry["blocked_by"] = ids_json(run, cause.blockers);
  }
  return json;
}

Json reasons_json(const std::vector<ReasonCount>& reasons) {
  Json json = Json::array();
  for (const ReasonCount& count : reasons) {
    Json& entry = json.emplace_back();
    entry["reason"] = count.reason.str();
    entry["jobs"] = count.jobs;
  }
  return json;
}

Json side_json(const Agreement::Side& side) {
  Json json;
  add_statistics(json, "wait", side.wait);
  json["cpu_utilisation"] = or_null(side.cpu_utilisation);
  json["gpu_utilisation"] = or_null(side.gpu_utilisation);
  return json;
}

void add_agreement(Json& json, const Agreement& agreement) {
  json["jobs_compared"] = agreement.jobs;
  json["simulated"] = side_json(agreement.simulated);
  json["recorded"] = side_json(agreement.recorded);
  json["relative_error"]["mean_wait"] = or_null(agreement.relative_error(&Statistics::mean));
  json["relative_error"]["median_wait"] = or_null(agreement.relative_error(&Statistics::median));
  json["relative_error"]["p95_wait"] = or_null(agreement.relative_error(&Statistics::p95));
  add_statistics(json["per_job"], "error", agreement.job_error);
  json["per_job"]["on_target"] = or_null(agreement.on_target);
}

}  // namespace

Json period_json(Period period) {
  Json json;
  json["kind"] = period.steady ? "steady" : "whole";
  json["from_s"] = period.from.value;
  json["to_s"] = period.to.value;
  return json;
}

Json demand_json(const DemandMode& mode) {
  Json json;
  json["mode"] = mode.users_wait ? "feedback" : "open";
  json["growth"] = mode.growth;
  json["jobs_held_back"] = mode.jobs_held_back;
  json["time_held_back_s"] = mode.time_held_back.value;
  json["node_mtbf_s"] = or_null(mode.node_mtbf);
  json["text"] = demand_text(mode);
  return json;
}

Json summary_json(const Run& run, const Summary& summary) {
  Json json;
  json["format"] = run_format;
  json["title"] = run.title;
  json["platform"] = run.cluster.name;
  json["policy"] = to_string(run.policy);
  json["seed"] = run.seed;
  json["demand"] = demand_json(run.demand);
  json["time_zero"] = run.calendar.format({});
  json["end_s"] = run.end.value;
  json["jobs_read"] = summary.jobs_read();
  json["jobs_simulated"] = summary.jobs_simulated;
  json["jobs_left_out"] = summary.jobs_left_out;
  json["attempts"] = summary.attempts;
  for (int number = 0; number < job_state_count; ++number) {
    const auto state = static_cast<JobState>(number);
    json["jobs_by_state"][to_string(state)] = summary.jobs_in(state);
  }
  json["period"] = period_json(summary.period);
  json["waits_counted"] = summary.waits_counted;
  json["started_by_backfill"] = summary.backfilled;
  add_statistics(json, "wait", summary.wait);
  json["mean_bounded_slowdown"] = or_null(summary.mean_bounded_slowdown);
  json["slowdown_bound_s"] = slowdown_bound.value;
  json["cpu_utilisation"] = or_null(summary.cpu_utilisation);
  json["memory_utilisation"] = or_null(summary.memory_utilisation);
  json["gpu_utilisation"] = or_null(summary.gpu_utilisation);
  json["cpu_efficiency"] = or_null(summary.cpu_efficiency);
  json["memory_efficiency"] = or_null(summary.memory_efficiency);
  json["gpu_efficiency"] = or_null(summary.gpu_efficiency);
  json["lost_to_contention"] = or_null(summary.contention);
  json["energy_j"] = summary.energy ? Json(summary.energy->value) : Json();
  json["in_the_loop"] = Json::array();
  for (const ProgramRecord& program : summary.in_the_loop) json["in_the_loop"].push_back(program_json(run, program));
  json["pending_reasons"] = reasons_json(summary.pending_reasons);
  json["rejection_reasons"] = reasons_json(summary.rejection_reasons);
  json["left_out"] = left_out_json(run.left_out);
  json["refused_commands"] = run.history.refused_commands;
  json["notes"] = run.notes;
  return json;
}

Json validation_json(const Run& run, const Validation& validation) {
  Json json;
  json["platform"] = run.cluster.name;
  json["policy"] = to_string(run.policy);
  json["trust"] = to_string(validation.trust);
  json["verdict"] = validation.verdict;
  json["period"] = period_json(validation.period);
  add_agreement(json, validation.overall);
  json["jobs_not_compared"] = validation.not_compared.total();
  json["not_compared"]["left_out"] = validation.not_compared.left_out;
  json["not_compared"]["no_recorded_start"] = validation.not_compared.no_recorded_start;
  json["not_compared"]["outside_period"] = validation.not_compared.outside_period;
  json["not_compared"]["not_started"] = validation.not_compared.not_started;
  for (const Breakdown& breakdown : validation.breakdowns) {
    Json& classes = json["classes"][breakdown.by] = Json::array();
    for (const Agreement& agreement : breakdown.classes) {
      Json& entry = classes.emplace_back();
      entry["name"] = agreement.name;
      add_agreement(entry, agreement);
    }
  }
  json["notes"] = run.notes;
  return json;
}

Json explanation_json(const Run& run, const Explanation& explanation) {
  const Attempt& job = run.history.attempts[explanation.attempt];
  Json json;
  json["job_id"] = to_string(job.id);
  json["attempt"] = job.number;
  json["name"] = job.name.str();
  json["state"] = to_string(job.state);
  json["submit_s"] = job.submit.value;
  json["start_s"] = or_null(job.start);
  json["end_s"] = or_null(job.end);
  json["summary"] = explanation.summary;
  json["stretches"] = Json::array();
  for (const Stretch& stretch : explanation.stretches) json["stretches"].push_back(stretch_json(run, stretch));
  json["priorities"] = Json::array();
  for (const PrioritySample& sample : explanation.priorities) {
    Json& entry = json["priorities"].emplace_back();
    entry["at_s"] = sample.at.value;
    entry["priority"] = sample.priority;
    for (const auto& [name, part] : named_parts(sample.parts)) entry[name] = part;
  }
  json["course"] = explanation.course;
  json["program"] = explanation.program ? program_json(run, *explanation.program) : Json();
  json["runtime"] = Json::object();
  for (const RuntimePart& part : explanation.runtime) {
    Json& entry = json["runtime"][to_string(part.activity)];
    entry["time_s"] = part.time.value;
    entry["alone_s"] = part.alone.value;
    entry["slowed_by"] = ids_json(run, part.slowed_by);
  }
  return json;
}

Json left_out_json(const std::vector<LeftOut>& left_out) {
  Json json = Json::array();
  for (const LeftOut& group : left_out) {
    Json& entry = json.emplace_back();
    entry["cause"] = group.cause;
    entry["jobs"] = group.count;
    entry["first_place"] = group.first_place;
  }
  return json;
}

void add_statistics(Json& json, const std::string& name, const std::optional<Statistics>& statistics) {
  for (const auto& [figure, member] : {std::pair{"mean_", &Statistics::mean},
                                       {"median_", &Statistics::median},
                                       {"p95_", &Statistics::p95},
                                       {"max_", &Statistics::max}}) {
    json[figure + name + "_s"] = statistics ? Json(((*statistics).*member).value) : Json();
  }
}

std::string json_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace twinrack
