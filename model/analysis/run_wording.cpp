#include "model/analysis/run_wording.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack {

std::string capacity_text(Tres capacity, const std::string& name) {
  std::string text = (name.empty() ? "" : name + ": ") + counted(capacity.nodes, "node");
  if (capacity.cpus > 0) text += ", " + counted(capacity.cpus, "CPU");
  if (capacity.gpus > 0) text += ", " + counted(capacity.gpus, "GPU");
  if (capacity.memory > Mebibytes{}) text += ", " + format_memory(capacity.memory) + " of memory";
  return text;
}

std::string cluster_text(const Cluster& cluster) {
  Tres capacity = cluster.capacity();
  if (!cluster.slurm.memory_is_consumable) capacity.memory = {};
  return capacity_text(capacity, cluster.name);
}

std::string dates_text(const Calendar& calendar, Interval dates) {
  constexpr const char* to_the_minute = "%F %R";
  return fmt::format("{} to {} ({})", calendar.format(dates.from, to_the_minute),
                     calendar.format(dates.to, to_the_minute), format_duration(dates.to - dates.from));
}

std::string period_text(const Run& run, Period period) {
  const std::string dates = dates_text(run.calendar, {period.from, period.to});
  if (!period.steady) return dates + ", the whole run";
  const bool warms_up =
      std::ranges::any_of(run.history.attempts, [&](const Attempt& job) { return job.submit < period.from; });
  return dates + (warms_up ? ", without warm-up and final drain" : ", without the final drain");
}

std::vector<std::string> notes_of(const Run& run) {
  std::vector<std::string> notes;
  notes.reserve(run.left_out.size() + run.history.refused_commands.size() + run.notes.size());
  for (const LeftOut& jobs : run.left_out)
    notes.push_back(fmt::format("{} left out: {}", counted(jobs.count, "job"), jobs.cause));
  notes.insert(notes.end(), run.history.refused_commands.begin(), run.history.refused_commands.end());
  notes.insert(notes.end(), run.notes.begin(), run.notes.end());
  return notes;
}

}  // namespace twinrack
