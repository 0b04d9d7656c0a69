#include "model/diagnosis/wait_tables.hpp"

#include <algorithm>
#include <map>

#include "model/analysis/job_classes.hpp"

namespace twinrack {
namespace {

std::vector<WaitRow> rows_by(const Run& run, Period period, JobClass (*class_of)(const Attempt&)) {
  struct Waits {
    std::vector<Seconds> from_submit, from_eligible;
    std::int64_t not_started = 0;
  };
  std::map<JobClass, Waits> classes;
  for (const Attempt& job : run.history.attempts) {
    if (!period.counts_wait_of(job)) continue;
    if (job.started()) {
      Waits& waits = classes[class_of(job)];
      waits.from_submit.push_back(job.start - job.submit);
      waits.from_eligible.push_back(job.start - std::min(job.eligible, job.start));
    } else if (job.state == JobState::Pending || job.state == JobState::Rejected) {
      ++classes[class_of(job)].not_started;
    }
  }
  std::vector<WaitRow> rows;
  rows.reserve(classes.size());
  for (auto& [kind, waits] : classes) {
    rows.push_back({std::string(kind.name.empty() ? "(none)" : kind.name), std::ssize(waits.from_submit),
                    waits.not_started, statistics_of(std::move(waits.from_submit)),
                    statistics_of(std::move(waits.from_eligible))});
  }
  return rows;
}

}  // namespace

WaitRow all_waits(const Run& run, Period period) {
  const std::vector<WaitRow> rows = rows_by(run, period, [](const Attempt&) { return JobClass{0, "All jobs"}; });
  return rows.empty() ? WaitRow{"All jobs"} : rows.front();
}

std::vector<WaitTable> wait_tables(const Run& run, Period period) {
  const auto& [partition, size, time_limit, gpu_use] = classifiers;
  std::vector<WaitTable> tables;
  for (const Classifier& way : {partition, owner_classifiers.front(), size, gpu_use})
    tables.push_back({way.by, "By " + std::string(way.words), rows_by(run, period, way.class_of)});
  return tables;
}

std::vector<WaitRow> longest_waiting(std::vector<WaitRow> rows, std::size_t count) {
  if (rows.size() <= count) return rows;
  std::ranges::stable_sort(rows, std::greater(), [](const WaitRow& row) {
    return row.from_submit ? row.from_submit->mean.value * static_cast<double>(row.started) : 0;
  });
  rows.resize(count);
  return rows;
}

}  // namespace twinrack
