#include "model/live/forecast/drift.hpp"

#include <cmath>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/formats/results_json.hpp"

namespace twinrack::live {
namespace {

constexpr int ledger_format = 1;
/// These keep the ledger at some megabytes however long the cluster is followed.
constexpr std::size_t most_per_job = 32, most_open = 100'000, most_scored = 50'000;
/// sacct may yet tell of a job that left the queue unseen.
constexpr Seconds patience_with_absent = day;
constexpr Seconds close_enough = minute * 2;

Drift::Error error_of(const std::vector<Seconds>& differences) {
  Drift::Error error;
  std::vector<Seconds> distances;
  for (const Seconds difference : differences) {
    if (difference != never) distances.push_back({std::abs(difference.value)});
  }
  error.missing = std::ssize(differences) - std::ssize(distances);
  const auto close = std::ranges::count_if(distances, [](Seconds distance) { return distance <= close_enough; });
  error.close = fraction(static_cast<double>(close), static_cast<double>(differences.size()));
  error.distance = statistics_of(std::move(distances));
  return error;
}

struct Differences {
  std::vector<Seconds> by_habits, by_limits, by_slurm;

  Drift::Errors errors() const {
    return {std::ssize(by_habits), error_of(by_habits), error_of(by_limits), error_of(by_slurm)};
  }
};

}  // namespace

Ledger::Ledger(std::string_view json, Location where) : where_(where) {
  try {
    const Json root = Json::parse(json);
    if (root.at("format") != ledger_format)
      throw InputError(where, "this was written by a later twinrack; use that, or give --out another folder");
    cluster_ = root.at("cluster");
    for (const Json& row : root.at("forecasts")) {
      const auto at = [&](std::size_t i) { return row.at(i).is_null() ? never : Seconds{row.at(i).get<double>()}; };
      const Kept kept{parse_job_id(row.at(0).get<std::string>()).value_or(JobId{}),
                      at(1),
                      {at(2), {at(3), at(4), at(5)}},
                      at(6),
                      at(7)};
      if (kept.real == never) {
        open_[kept.id].push_back(kept);
      } else {
        scored_.push_back(kept);
      }
    }
  } catch (const Json::exception&) {
    throw InputError(where, "this record of forecasts is damaged; delete it to start a new one");
  }
}

void Ledger::settle(const Observation& observation) {
  const std::string& cluster = observation.platform.find("name")->scalar;
  if (!cluster_.empty() && cluster != cluster_)
    throw InputError(where_,
                     fmt::format("these are forecasts of {}, not of {}; give --out another folder", cluster_, cluster));
  cluster_ = cluster;

  std::set<JobId> waiting;
  // The past first: a job that was requeued is scored by the first start after the forecast.
  for (const std::vector<ObservedJob>* jobs : {&observation.past, &observation.jobs}) {
    for (const ObservedJob& job : *jobs) {
      if (job.state == JobState::Pending) waiting.insert(job.id);
      const auto entry = job.start == never ? open_.end() : open_.find(job.id);
      if (entry == open_.end()) continue;
      std::erase_if(entry->second, [&](Kept kept) {
        if (kept.made > job.start) return false;
        kept.real = job.start;
        scored_.push_back(kept);
        return true;
      });
    }
  }
  std::erase_if(open_, [&](const auto& entry) {
    const auto& [id, forecasts] = entry;
    return forecasts.empty() || (!waiting.contains(id) && !waiting.contains({id.number}) &&
                                 forecasts.back().made < observation.now - patience_with_absent);
  });
  while (scored_.size() > most_scored) scored_.pop_front();
}

void Ledger::keep(const Forecast& forecast, Seconds made) {
  const std::size_t jobs = std::min(forecast.starts.size(), most_open / 4);
  const std::size_t room = std::min(most_per_job, most_open / std::max<std::size_t>(1, jobs));
  for (const Forecast::Start& job : std::span(forecast.starts).first(jobs)) {
    if (job.is_stuck) continue;
    std::vector<Kept>& kept = open_[job.id];
    while (kept.size() >= room) {
      // The one that stands closest between its neighbours, so that those left cover the whole wait.
      std::size_t closest = 1;
      for (std::size_t i = 2; i + 1 < kept.size(); ++i) {
        if (kept[i + 1].made - kept[i - 1].made < kept[closest + 1].made - kept[closest - 1].made) closest = i;
      }
      kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(closest));
    }
    const auto& [low, likely, high] = job.start.by_habits;
    kept.push_back(
        {job.id, made, {made + job.start.by_limits, {made + low, made + likely, made + high}}, made + job.by_slurm});
  }
}

Drift Ledger::drift() const {
  Differences all;
  Differences common;
  std::set<JobId> jobs;
  double in_range = 0;
  for (const Kept& kept : scored_) {
    const auto& [low, likely, high] = kept.start.by_habits;
    const auto add = [&](Differences& to) {
      to.by_habits.push_back(kept.start.by_habits.likely - kept.real);
      to.by_limits.push_back(kept.start.by_limits - kept.real);
      to.by_slurm.push_back(kept.by_slurm - kept.real);
    };
    add(all);
    if (std::max({likely, kept.start.by_limits, kept.by_slurm}) != never) add(common);
    in_range += low - minute <= kept.real && kept.real <= high + minute ? 1 : 0;
    jobs.insert(kept.id);
  }
  return {std::ssize(jobs), all.errors(), common.errors(), fraction(in_range, static_cast<double>(scored_.size())),
          std::ssize(open_)};
}

std::string Ledger::json() const {
  Json rows = Json::array();
  const auto add = [&](const Kept& kept) {
    Json& row = rows.emplace_back(Json::array({to_string(kept.id)}));
    const auto& [low, likely, high] = kept.start.by_habits;
    for (const Seconds moment : {kept.made, kept.start.by_limits, low, likely, high, kept.by_slurm, kept.real})
      row.push_back(moment == never ? Json() : Json(std::llround(moment.value)));
  };
  std::ranges::for_each(scored_, add);
  for (const auto& [id, forecasts] : open_) std::ranges::for_each(forecasts, add);
  const Json root{{"twinrack", "drift"},
                  {"format", ledger_format},
                  {"cluster", cluster_},
                  {"columns", {"job_id", "made", "by_limits", "low", "likely", "high", "by_slurm", "real"}},
                  {"forecasts", std::move(rows)}};
  return root.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace twinrack::live
