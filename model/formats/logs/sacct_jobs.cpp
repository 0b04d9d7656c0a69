#include "model/formats/logs/sacct_jobs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include <boost/algorithm/apply_permutation.hpp>
#include <fmt/format.h>

#include "model/base/scanner.hpp"
#include "model/base/text.hpp"
#include "model/formats/logs/clock_changes.hpp"
#include "model/formats/logs/replay_period.hpp"

namespace twinrack::sacct {
namespace {

using enum Column;

/// One short row can stand for four million tasks, and each would take memory.
constexpr std::int64_t max_jobs_from_ranges = 1'000'000;

}  // namespace

JobCollector::JobCollector(const TextFile& file, const LogLines& lines, std::string format, const ColumnSet& present,
                           bool day_first)
    : builder_(file, lines, std::move(format)), present_(present), dates_{day_first} {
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
  if (cut && is_one_of(row[JobName], "batch extern")) return true;
  return present_.has_any(User, Partition) && row[User].empty() && row[Partition].empty();
}

void JobCollector::add(const Row& row) {
  JobLog& log = builder_.log();
  if (is_step(row)) return count_step();
  last_job_id_ = row.id();
  if (!replayable_) {
    ++log.records;
    const auto id = parse_record_id(row.id());
    return builder_.leave_out("the log lacks columns that a replay needs", row.line, id ? id->job_count() : 1);
  }
  const Record record = parse_record(row, present_, dates_);
  if (record.fault) return builder_.add_unreadable(*record.fault, row.line);
  ++log.records;
  add_jobs(row, record);
}

void JobCollector::add_jobs(const Row& row, const Record& record) {
  const std::int64_t count = record.id.job_count();
  const auto leave_out = [&](std::string_view cause) {
    latest_left_out_ = std::max(latest_left_out_, record.submit);
    builder_.leave_out(cause, row.line, count);
  };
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

  const Origin origin{row.line, dump_,
                      static_cast<int>(std::min<double>(record.suspended.value, std::numeric_limits<int>::max()))};
  if (record.id.ranges.empty()) {
    origins_.push_back(origin);
    return describe(row, record, builder_.add_job());
  }
  Job job;
  describe(row, record, job);
  for (const auto& [first, last, stride] : record.id.ranges) {
    for (job.id.task = first; job.id.task <= last; job.id.task += stride) {
      origins_.push_back(origin);
      builder_.add_job() = job;
    }
  }
}

Symbol JobCollector::symbol(const Row& row, Column column) {
  if (row[column].empty()) return {};
  Symbol& last = last_symbols_[static_cast<std::size_t>(column)];
  if (last.str() != row[column]) last = row[column] == "(null)" ? Symbol() : Symbol(row[column]);
  return last;
}

/// Its times stay as written, as undo_clock_changes takes them, until the whole log is read.
void JobCollector::describe(const Row& row, const Record& record, Job& job) {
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
  job.begin = record.eligible;
  job.time_limit = record.time_limit;
  job.requeue = Choice::No;  // A later attempt has a record of its own.
  if (record.started) {
    const bool running =
        record.state ? record.state == JobState::Running : present_.has_any(End) && record.end == never;
    running_ += running ? 1 : 0;
    job.outcome = record.state > JobState::Running ? *record.state : JobState::Completed;
    job.runtime = record.elapsed.value_or(never) + record.suspended;
    job.recorded.may_overrun = true;
    job.recorded.start = record.start;
    job.recorded.end = record.start == never ? never : record.end;
    job.recorded.nodes = symbol(row, NodeList);
  } else {
    job.outcome = record.state > JobState::Running ? *record.state : JobState::Cancelled;
    // A job that was held later keeps its Eligible. When is not recorded, and a hold usually comes early.
    job.held = record.eligible == never || Scanner(row[Reason]).take("JobHeld");
    job.recorded.cancelled_while_pending = true;
    job.recorded.end = record.end == never ? record.start : record.end;
  }
  in_reservations_ += row[Reservation].empty() ? 0 : record.id.job_count();
  with_unmodelled_ += record.has_unmodelled ? record.id.job_count() : 0;
  heterogeneous_ += job.id.separator == '+' ? 1 : 0;
  if (const Symbol cluster = symbol(row, Cluster); !cluster.empty()) clusters_.insert(cluster);
}

/// Puts each job's moments in order. Elapsed is trusted over End, and a job with neither runs until the dump.
void JobCollector::settle_times() {
  std::vector<Job>& jobs = builder_.log().workload.jobs;
  std::vector<Job*> still_running;
  Seconds dump_taken = latest_left_out_;
  auto origin = origins_.begin();
  for (Job& job : jobs) {
    const Seconds suspended{static_cast<double>(origin++->suspended_s)};
    Job::Recorded& recorded = job.recorded;
    for (const Seconds moment : {job.submit, recorded.start, recorded.end}) {
      if (moment != never) dump_taken = std::max(dump_taken, moment);
    }
    job.begin = job.begin == never ? job.submit : std::max(job.begin, job.submit);
    if (recorded.cancelled_while_pending) {
      recorded.end = std::max(recorded.end, job.submit);
      continue;
    }
    if (job.runtime == never && recorded.end == never) still_running.push_back(&job);
    const Seconds by_the_clock = recorded.end == never ? Seconds{} : recorded.end - recorded.start;
    an_hour_out_ += recorded.end != never && std::abs((by_the_clock - job.runtime).value) == hour.value ? 1 : 0;
    if (job.runtime == never) job.runtime = by_the_clock + (by_the_clock < Seconds{} ? hour : Seconds{});
    job.runtime = std::max(job.runtime - suspended, Seconds{});
    if (recorded.start == never) continue;
    recorded.start = std::max(recorded.start, job.submit);
    recorded.end = recorded.start + job.runtime + suspended;
    job.begin = std::min(job.begin, recorded.start);
  }
  for (Job* const job : still_running) {
    job->recorded.end = dump_taken;
    job->runtime = dump_taken - job->recorded.start;
  }
}

/// A job that spans two dumps is in both, and the later one knows more. Within one dump, every record counts.
void JobCollector::sort_and_drop_repeats() {
  std::vector<Job>& jobs = builder_.log().workload.jobs;
  struct Place {
    std::pair<double, twinrack::JobId> key;
    std::size_t index;
  };
  const auto key_of = [](const Job& job) { return std::pair(job.submit.value, job.id); };
  if (std::ranges::adjacent_find(jobs, std::greater_equal{}, key_of) == jobs.end()) return;
  std::vector<Place> order;
  order.reserve(jobs.size());
  for (const Job& job : jobs) order.push_back({key_of(job), order.size()});
  std::ranges::stable_sort(order, {}, &Place::key);

  std::vector<std::size_t> kept, dropped;
  kept.reserve(jobs.size());
  for (auto at = order.begin(); at != order.end(); ++at) {
    const bool repeated = at + 1 != order.end() && at[0].key == at[1].key;
    const bool superseded = repeated && origins_[at[0].index].dump != origins_[at[1].index].dump;
    repeated_ +=
        repeated && !superseded && jobs[at[0].index].recorded.start == jobs[at[1].index].recorded.start ? 1 : 0;
    if (superseded) builder_.leave_out("listed again in a later dump in the same file", origins_[at->index].line);
    (superseded ? dropped : kept).push_back(at->index);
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
  builder_.note_jobs(
      an_hour_out_,
      "ran an hour more or less than End minus Start, as across a change of the clocks: Elapsed is trusted");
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
    if (const auto note = dates_.on_wall_clock ? undo_clock_changes(log.workload.jobs) : std::nullopt)
      builder_.note(*note);
    settle_times();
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
