#include "model/formats/logs/sacct_jobs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include <boost/algorithm/apply_permutation.hpp>
#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/formats/logs/replay_period.hpp"

namespace twinrack::sacct {
namespace {

using enum Column;

/// One short row can stand for four million tasks, and each would take memory.
constexpr std::int64_t max_jobs_from_ranges = 1'000'000;

}  // namespace

JobCollector::JobCollector(const TextFile& file, std::string format, const ColumnSet& present, bool day_first)
    : builder_(file, std::move(format)), present_(present), dates_{day_first} {
  if (const std::string missing = missing_for_replay(present); !missing.empty()) {
    forbid_replay(fmt::format("it lacks the columns {}", missing));
    replayable_ = false;
  }
}

void JobCollector::begin_another_dump() { ++dump_; }

void JobCollector::forbid_replay(std::string_view problem) {
  std::string& message = builder_.log().cannot_replay;
  if (!message.empty()) return;
  message = fmt::format("this log cannot be replayed: {}. Make one that can with:\n  {}", problem, recommended_command);
}

bool JobCollector::is_step(const Row& row) const {
  const std::string_view id = row.id();
  if (is_step_id(id) || is_step_id(row[JobIdRaw])) return true;
  // Fixed width can cut ".batch" off an id, and a spreadsheet takes "12.0" for 12. Only a job has a user or partition.
  const bool cut = id.ends_with('+');
  if (id.empty() || (!cut && id != last_job_id_)) return false;
  if (cut && (row[JobName] == "batch" || row[JobName] == "extern")) return true;
  return present_.has_any(User, Partition) && row[User].empty() && row[Partition].empty();
}

void JobCollector::add(const Row& row) {
  JobLog& log = builder_.log();
  if (is_step(row)) {
    ++log.steps;
    return;
  }
  last_job_id_ = row.id();
  if (!replayable_) {
    ++log.records;
    const auto id = parse_record_id(row.id());
    return builder_.leave_out("the log lacks columns that a replay needs", row.line, id ? id->job_count() : 1);
  }
  const Record record = parse_record(row, present_, dates_);
  if (record.fault) return builder_.add_unreadable(*record.fault, row.line);
  ++log.records;
  for (const Seconds moment : {record.submit, record.end, record.started ? record.start : never}) {
    if (moment != never) latest_moment_ = std::max(latest_moment_, moment);
  }
  add_jobs(row, record);
}

void JobCollector::add_jobs(const Row& row, const Record& record) {
  const std::int64_t count = record.id.job_count();
  const auto leave_out = [&](std::string_view cause) { builder_.leave_out(cause, row.line, count); };
  const bool still_running = record.state.value_or(JobState::Running) == JobState::Running;
  if (!record.started && std::min(record.start, record.end) == never && record.state > JobState::Running) {
    return leave_out("never started, and the log does not say when it left the queue");
  }
  if (!record.started && (record.state == JobState::Pending || std::min(record.start, record.end) == never)) {
    return leave_out("still pending when the log was written");
  }
  if (record.started && !record.elapsed && (record.start == never || (record.end == never && !still_running))) {
    return leave_out("started, but has neither Elapsed nor End");
  }
  if (!record.id.ranges.empty()) {
    if (from_ranges_ + count > max_jobs_from_ranges) {
      return leave_out(fmt::format("in array ranges past the limit of {}", counted(max_jobs_from_ranges, "task")));
    }
    from_ranges_ += count;
  }

  Job job = job_from(row, record);
  const auto add_copy = [&] {
    if (record.started && !record.elapsed && record.end == never) running_without_elapsed_.push_back(origins_.size());
    builder_.add_job() = job;
    origins_.push_back({row.line, dump_});
  };
  if (record.id.ranges.empty()) add_copy();
  for (const auto& [first, last, stride] : record.id.ranges) {
    for (job.id.task = first; job.id.task <= last; job.id.task += stride) add_copy();
  }
}

Symbol JobCollector::symbol(const Row& row, Column column) {
  Symbol& last = last_symbols_[static_cast<std::size_t>(column)];
  if (last.str() != row[column]) last = row[column] == "(null)" ? Symbol() : Symbol(row[column]);
  return last;
}

Job JobCollector::job_from(const Row& row, const Record& record) {
  Job job;
  job.id = record.id.id;
  job.name = symbol(row, JobName);
  job.user = symbol(row, User);
  job.account = symbol(row, Account);
  job.partition = symbol(row, Partition);
  job.qos = symbol(row, Qos);
  job.recorded.is_logged = true;
  job.resources = record.resources;
  job.resources.constraint = symbol(row, Constraints);
  job.submit = record.submit;
  job.begin = record.eligible == never ? record.submit : std::max(record.eligible, record.submit);
  job.time_limit = record.time_limit;
  job.requeue = Choice::No;  // A later attempt has a record of its own.
  if (record.started) {
    describe_run(record, job);
    job.recorded.nodes = symbol(row, NodeList);
  } else {
    job.outcome = record.state > JobState::Running ? *record.state : JobState::Cancelled;
    // A job that was held later keeps its Eligible. When is not recorded, and a hold usually comes early.
    job.held = record.eligible == never || row[Reason].starts_with("JobHeld");
    job.recorded.cancelled_while_pending = true;
    job.recorded.end = std::max(record.end == never ? record.start : record.end, record.submit);
  }
  in_reservations_ += row[Reservation].empty() ? 0 : record.id.job_count();
  with_unmodelled_ += record.has_unmodelled ? record.id.job_count() : 0;
  heterogeneous_ += job.id.separator == '+' ? 1 : 0;
  if (const Symbol before = last_symbols_[static_cast<std::size_t>(Cluster)]; symbol(row, Cluster) != before) {
    if (!row[Cluster].empty()) clusters_.emplace(row[Cluster]);
  }
  return job;
}

void JobCollector::describe_run(const Record& record, Job& job) {
  const bool has_both_ends = record.start != never && record.end != never;
  const Seconds by_the_clock = has_both_ends ? record.end - record.start : Seconds{};
  if (record.elapsed) {
    job.runtime = *record.elapsed;
    const Seconds unexplained = by_the_clock - job.runtime - record.suspended;
    across_clock_change_ += has_both_ends && std::abs(unexplained.value) == hour.value ? 1 : 0;
  } else {
    job.runtime = std::max(by_the_clock + (by_the_clock < Seconds{} ? hour : Seconds{}) - record.suspended, Seconds{});
  }
  const bool running = record.state ? record.state == JobState::Running : present_.has_any(End) && record.end == never;
  running_ += running ? 1 : 0;
  job.outcome = record.state > JobState::Running ? *record.state : JobState::Completed;
  job.recorded.may_overrun = true;
  if (record.start == never) return;
  job.recorded.start = std::max(record.start, job.submit);
  job.recorded.end = job.recorded.start + job.runtime + record.suspended;
  job.begin = std::min(job.begin, job.recorded.start);
}

void JobCollector::run_until_dump() {
  for (const std::size_t index : running_without_elapsed_) {
    Job& job = builder_.log().workload.jobs[index];
    job.recorded.end = latest_moment_;
    job.runtime = job.recorded.end - job.recorded.start;
  }
}

/// A job that spans two dumps is in both, and the later one knows more. Within one dump, every record counts.
void JobCollector::sort_and_drop_repeats() {
  std::vector<Job>& jobs = builder_.log().workload.jobs;
  const auto key = [&](std::size_t index) { return std::pair(jobs[index].submit.value, jobs[index].id); };
  std::vector<std::size_t> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, key);

  std::vector<std::size_t> kept, dropped;
  for (auto at = order.begin(); at != order.end(); ++at) {
    const bool repeated = at + 1 != order.end() && key(at[0]) == key(at[1]);
    const bool superseded = repeated && origins_[at[0]].dump != origins_[at[1]].dump;
    repeated_ += repeated && !superseded && jobs[at[0]].recorded.start == jobs[at[1]].recorded.start ? 1 : 0;
    if (superseded) builder_.leave_out("listed again in a later dump in the same file", origins_[*at].line);
    (superseded ? dropped : kept).push_back(*at);
  }
  kept.insert(kept.end(), dropped.begin(), dropped.end());
  boost::algorithm::apply_permutation(jobs, kept);
  jobs.resize(jobs.size() - dropped.size());
}

void JobCollector::add_notes() {
  builder_.note_jobs(running_, "still running when the log was written will run for the time seen so far");
  builder_.note_jobs(in_reservations_,
                     "used a reservation, which the log does not describe, and will queue without it");
  builder_.note_jobs(with_unmodelled_,
                     "used licences or generic resources other than whole GPUs, which are not modelled");
  builder_.note_jobs(across_clock_change_,
                     "ran across a change of the clocks: Elapsed is trusted over End minus Start");
  builder_.note_jobs(repeated_, "with the same id, Submit and Start as another will run too; delete any repeats");
  builder_.note_jobs(heterogeneous_, "belonging to heterogeneous jobs will be scheduled one by one");
  if (clusters_.size() > 1) {
    builder_.note(fmt::format("the jobs come from {}, and all will be replayed on one; choose with sacct --clusters",
                              counted(std::ssize(clusters_), "cluster")));
  }
  if (!present_.has_any(Eligible)) builder_.note("there is no Eligible column, so holds and dependencies are lost");
  if (!present_.has_any(ReqMem, AllocTres, ReqTres)) {
    builder_.note("there is no ReqMem or AllocTRES column, so jobs get the default memory");
  }
  if (!present_.has_any(AllocTres, ReqTres, AllocGres, ReqGres, Gpus)) {
    builder_.note("there is no AllocTRES column, so no job asks for a GPU");
  }
}

JobLog JobCollector::finish() && {
  JobLog& log = builder_.log();
  if (log.records == 0) {
    forbid_replay(log.steps == 0 ? "it holds no jobs"
                                 : fmt::format("it holds {} but no job rows", counted(log.steps, "job step")));
  }
  if (!log.workload.jobs.empty()) {
    run_until_dump();
    sort_and_drop_repeats();
    if (!present_.has_any(Timelimit, TimelimitRaw, TimelimitSeconds)) {
      for (Job& job : log.workload.jobs) job.time_limit = minute * std::max(1.0, std::ceil(job.runtime / minute));
      builder_.note("there is no Timelimit column, so runtimes stand in for limits, which flatters backfill");
    }
    start_clock_at_first_submission(log.workload);
    builder_.note_jobs(mark_replay_period(log.workload),
                       "already running when the log's period began will start as recorded");
    add_notes();
  }
  return std::move(builder_).finish();
}

}  // namespace twinrack::sacct
