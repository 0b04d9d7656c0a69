#include "model/study/files/result_json.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "model/formats/text_file.hpp"
#include "model/study/files/json_codec.hpp"
#include "model/study/files/study_folder.hpp"

namespace twinrack::study {

static void fields(auto visit, Estimate& value) {
  visit("value", value.value);
  visit("low", value.low);
  visit("high", value.high);
}

static void fields(auto visit, TargetResult& value) {
  visit("text", value.text);
  visit("is_share", value.is_share);
  visit("goal", value.goal);
  visit("replicas", value.replicas);
  visit("figure", value.figure);
  visit("met", value.met);
  visit("certain", value.certain);
}

static void fields(auto visit, Figures& value) {
  visit("jobs", value.jobs);
  visit("jobs_not_run", value.not_run);
  visit("jobs_refused", value.refused);
  visit("mean_wait_s", value.mean_wait);
  visit("p95_wait_s", value.p95_wait);
  visit("mean_turnaround_s", value.mean_turnaround);
  visit("cpu_utilisation", value.cpu_utilisation);
  visit("gpu_utilisation", value.gpu_utilisation);
  visit("mean_power_w", value.watts);
  visit("targets", value.targets);
}

static void fields(auto visit, GroupDifference& value) {
  visit("by", value.by);
  visit("name", value.name);
  visit("verdict", value.verdict);
  visit("jobs", value.jobs);
  visit("dropped", value.dropped);
  visit("before_s", value.before);
  visit("after_s", value.after);
  visit("change_s", value.change);
}

static void fields(auto visit, Difference& value) {
  visit("verdict", value.verdict);
  visit("sentence", value.sentence);
  visit("same_jobs", value.same_jobs);
  visit("harms_jobs", value.harms_jobs);
  visit("jobs", value.jobs);
  visit("before_s", value.before);
  visit("after_s", value.after);
  visit("change_s", value.change);
  visit("long_run_change_s", value.long_run_change);
  visit("p95_change_s", value.p95_change);
  visit("turnaround_change_s", value.turnaround_change);
  visit("gained", value.gained);
  visit("lost", value.lost);
  visit("dropped", value.dropped);
  visit("admitted", value.admitted);
  visit("cut_short", value.cut_short);
  visit("spared", value.spared);
  visit("starved", value.starved);
  visit("relieved", value.relieved);
  visit("groups", value.groups);
}

static void fields(auto visit, Variant& value) {
  visit("name", value.name);
  visit("settings", value.settings);
  visit("failure", value.failure);
  visit("replicas", value.replicas);
  visit("demand", value.demand);
  visit("notes", value.notes);
  fields(visit, value.figures);
  visit("difference", value.difference);
}

static void fields(auto visit, Sweep::Row& value) {
  visit("values", value.values);
  fields(visit, value.variant);
}

static void fields(auto visit, Option::Line& value) {
  visit("item", value.item);
  visit("count", value.count);
  visit("price", value.price);
}

static void fields(auto visit, Option& value) {
  visit("purchase", value.purchase);
  visit("policy", value.policy);
  visit("price", value.price);
  visit("electricity", value.electricity);
  visit("cost", value.cost);
  visit("peak_power_w", value.peak_watts);
  visit("meets", value.meets);
  visit("on_frontier", value.on_frontier);
  fields(visit, value.variant);
  visit("confirmation", value.confirmation);
}

static void fields(auto visit, Headroom::Point& value) {
  visit("growth", value.growth);
  visit("copes", value.copes);
  fields(visit, value.figures);
}

static void fields(auto visit, Headroom& value) {
  visit("sentence", value.sentence);
  visit("copes_at", value.copes_at);
  visit("fails_at", value.fails_at);
  visit("years_left", value.years_left);
  visit("points", value.points);
}

static void fields(auto visit, Comparison& value) {
  visit("first", value.first);
  visit("second", value.second);
}

static void fields(auto visit, Sweep& value) {
  visit("keys", value.keys);
  visit("baseline", value.baseline);
  visit("variants", value.rows);
}

static void fields(auto visit, Plan& value) {
  visit("currency", value.currency);
  visit("example_prices", value.example_prices);
  visit("price_per_kwh", value.price_per_kwh);
  visit("lifetime_years", value.lifetime_years);
  visit("pue", value.pue);
  visit("budget", value.budget);
  visit("power_cap_w", value.power_cap_watts);
  visit("growth_per_year", value.growth_per_year);
  visit("years", value.years);
  visit("growth", value.growth);
  visit("growing", value.growing);
  visit("choice", value.choice);
  visit("nearest", value.nearest);
  visit("exhaustive", value.exhaustive);
  visit("headroom", value.headroom);
  visit("options", value.options);
}

namespace {

template <class Result>
Json with_heading(std::string_view kind, const Result& result, const Json& verdict = Json::object()) {
  const Heading& heading = result.heading;
  Json json{{"format", result_format}, {"kind", kind}, {"title", heading.title}, {"answer", heading.answer}};
  json.update(verdict);
  json["demand"] = heading.demand;
  json["bottleneck"] = heading.bottleneck;
  json["assumptions"] = heading.assumptions;
  json["notes"] = heading.notes;
  json.update(encode(result));
  json["users"] = heading.users;
  json["accounts"] = heading.accounts;
  json["validation"] = heading.validation.empty() ? Json() : Json::parse(heading.validation);
  return json;
}

template <class Kind>
Kind from_json_with_heading(const Json& json) {
  Kind result;
  const Json& validation = json.at("validation");
  result.heading = {json.at("title"),
                    json.at("answer"),
                    json.at("demand"),
                    json.at("assumptions"),
                    json.at("notes"),
                    json.at("bottleneck"),
                    validation.is_null() ? "" : json_text(validation),
                    json.at("users"),
                    json.at("accounts")};
  decode(json, result);
  return result;
}

/// Printing JSON of any depth would overflow the stack.
bool is_shallow(const Json& json, int levels) {
  return !json.is_structured() || (levels > 0 && std::all_of(json.begin(), json.end(), [&](const Json& part) {
                                     return is_shallow(part, levels - 1);
                                   }));
}

/// What readers of a result count on.
bool has_all_targets(const Variant& variant, const Variant& baseline) {
  return variant.failure.empty() ? variant.figures.targets.size() == baseline.figures.targets.size()
                                 : !variant.difference && variant.figures.targets.empty();
}
bool is_whole(const Comparison& comparison) { return comparison.second.difference.has_value(); }
bool is_whole(const Sweep& sweep) {
  return !sweep.keys.empty() && std::ranges::all_of(sweep.rows, [&](const Sweep::Row& row) {
    return row.values.size() == sweep.keys.size() && has_all_targets(row.variant, sweep.baseline);
  });
}
bool is_whole(const Plan& plan) {
  return plan.choice.value_or(plan.nearest.value_or(0)) < plan.options.size() &&
         std::ranges::all_of(plan.options, [&](const Option& option) {
           return has_all_targets(option.variant, plan.options.front().variant);
         });
}

}  // namespace

Json result_json(const Comparison& comparison) {
  return with_heading("comparison", comparison, {{"verdict", to_string(comparison.second.difference->verdict)}});
}

Json result_json(const Sweep& sweep) { return with_heading("sweep", sweep); }

Json result_json(const Plan& plan) { return with_heading("plan", plan); }

bool is_result(const std::filesystem::path& path) {
  std::error_code unreadable;
  return path.extension() == ".json" || exists(path / study_file::result, unreadable) ||
         exists(path / study_file::work, unreadable);
}

Result read_result(const std::filesystem::path& path) {
  std::error_code unreadable;
  const std::filesystem::path file = is_directory(path, unreadable) ? path / study_file::result : path;
  const Location where{Symbol(file.string())};
  if (!exists(file, unreadable)) throw InputError(where, "there is no such result; run the study, or let it finish");
  try {
    const Json json = Json::parse(read_text_file(file).text);
    constexpr int deepest = 32;
    if (!is_shallow(json, deepest)) throw InputError(where, "this is nested too deeply to be a study's result");
    if (json.at("format") > result_format)
      throw InputError(
          where, fmt::format("this twinrack reads results of format {} only; use a later twinrack", result_format));
    const std::string kind = json.at("kind");
    Result result = kind == "plan"    ? Result(from_json_with_heading<Plan>(json))
                    : kind == "sweep" ? Result(from_json_with_heading<Sweep>(json))
                                      : Result(from_json_with_heading<Comparison>(json));
    if (std::visit([](const auto& own) { return is_whole(own); }, result)) return result;
  } catch (const Json::exception&) {
    // The message below says more than the parser's.
  }
  throw InputError(where, "this is not a whole result of `twinrack compare`, `sweep` or `plan`; run the study again");
}

}  // namespace twinrack::study
