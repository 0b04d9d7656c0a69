#include "model/commands/twin/observer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/analysis/planned_starts.hpp"
#include "model/scheduler/controller/controller.hpp"
#include "model/scheduler/controller/eligibility.hpp"

namespace twinrack {
namespace {

std::optional<std::string_view> cause_of_kill(JobState state) {
  switch (state) {
    case JobState::Cancelled: return "";
    case JobState::Timeout: return " DUE TO TIME LIMIT";
    case JobState::Preempted: return " DUE TO PREEMPTION";
    case JobState::Requeued: return " DUE TO JOB REQUEUE";
    case JobState::NodeFail: return " DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS";
    default: return std::nullopt;
  }
}

}  // namespace

Observer::Observer(Playout& playout)
    : playout_(playout),
      controller_(playout.scheduler().controller()),
      printer_(controller_.cluster.nodes),
      is_seen_(controller_.jobs.size()),
      attempts_seen_(controller_.jobs.size()) {
  controller_.samples_every_start = true;
}

TwinAnswer Observer::describe(bool with_details, const std::function<void(const TwinAnswer&)>& send_part) {
  constexpr std::size_t jobs_in_a_part = 4'096;
  TwinAnswer answer{.kind = TwinAnswer::Kind::Part, .known = static_cast<std::size_t>(places_)};
  catch_up();
  answer.count = places_;
  const auto state_of = [&](const Watched& one) { return controller_.history.attempts[one.attempt].state; };
  const auto is_over = [&](const Watched& one) { return state_of(one) > JobState::Suspended; };
  const auto tell = [&](Watched& one) {
    one.told = state_of(one);
    answer.places.push_back(one.place);
    answer.jobs.push_back(record_of(one));
  };
  const auto send = [&] {
    send_part(answer);
    answer = {.kind = answer.kind, .known = answer.count, .count = answer.count};
  };

  for (Watched& one : watched_) {
    if (!is_over(one)) continue;
    tell(one);
    one.performed = {};
    if (answer.jobs.size() == jobs_in_a_part) send();
  }
  std::erase_if(watched_, is_over);
  if (!answer.jobs.empty()) send();
  for (Watched& one : watched_) {
    if (with_details || one.told != state_of(one) || has_gone_on(one)) tell(one);
  }
  if (with_details && !controller_.queue.empty()) add_plans(answer.jobs);
  answer.kind = TwinAnswer::Kind::Done;
  answer.site = site();
  answer.effort = std::exchange(effort_, 0);
  return answer;
}

bool Observer::has_gone_on(const Watched& watched) const {
  if (watched.performed.empty()) return false;
  const std::vector<ScriptReading>& readings = playout_.programs().transcript_of(watched.attempt)->readings;
  return readings.size() != watched.performed.size() ||
         readings.back().step_ends.size() != watched.performed.back().first;
}

void Observer::catch_up() {
  const History& history = controller_.history;
  for (JobIndex job = 0; job < std::ssize(is_seen_); ++job) {
    if (is_seen_[job] || controller_.status[job].phase == Phase::Unsubmitted) continue;
    is_seen_[job] = true;
    watched_.push_back({job, job, places_++});
  }
  for (; attempts_seen_ < history.attempts.size(); ++attempts_seen_) {
    const JobIndex job = controller_.dependencies.with_id(history.attempts[attempts_seen_].id).front();
    watched_.push_back({static_cast<AttemptId>(attempts_seen_), job, places_++});
  }
  tallies_.resize(history.attempts.size());
  const auto unseen = [](const auto& list, std::size_t& seen) {
    return std::span(list).subspan(std::exchange(seen, list.size()));
  };
  for (const Stint& stint : unseen(history.stints, stints_seen_))
    tallies_[stint.attempt].core_time += (stint.when.to - stint.when.from) * stint.busy_cores;
  for (const ProgramRecord& program : unseen(history.programs, programs_seen_))
    tallies_[program.attempt].peak_memory = program.peak_memory;
  for (const PrioritySample& sample : unseen(history.priorities, priorities_seen_))
    tallies_[sample.attempt].priority = sample.priority;
  for (const Watched& watched : watched_) tallies_[watched.attempt].suspended = {};
  for (const Interruption& stop : history.interruptions) {
    if (stop.suspended) tallies_[stop.attempt].suspended += std::min(stop.when.to, playout_.now()) - stop.when.from;
  }
}

Symbol Observer::names_of(std::span<const Share> shares) const {
  std::string names;
  printer_.append(names, shares);
  return Symbol(names);
}

JobRecord Observer::record_of(Watched& watched) {
  const Job& job = controller_.jobs[watched.job];
  const JobStatus& status = controller_.status[watched.job];
  JobRecord record{controller_.history.attempts[watched.attempt], job.resources};
  const std::span<const Share> shares = controller_.shares_of(watched.attempt);
  record.shares.assign(shares.begin(), shares.end());
  record.nodes = names_of(shares);
  record.dependency = job.dependency;
  record.time_min = job.time_min;
  record.nice = status.nice;
  record.array_throttle = job.array_throttle;
  record.may_requeue =
      job.requeue == Choice::SiteDefault ? controller_.cluster.slurm.job_requeue : job.requeue == Choice::Yes;
  record.priority = tallies_[watched.attempt].priority;
  if (record.state == JobState::Pending || (record.holds_nodes() && record.priority == 0))
    add_priority(watched.job, record);
  if (record.state == JobState::Pending && status.begin > playout_.now()) record.expected_start = status.begin;
  if (record.started()) add_usage(watched, record);
  if (job.program >= 0) {
    if (const auto& script = playout_.scene().workload.programs[job.program].script)
      add_script(watched, *script, record);
  }
  return record;
}

void Observer::add_priority(JobIndex job, JobRecord& record) {
  const JobStatus& status = controller_.status[job];
  record.is_queued = status.phase == Phase::Queued;
  record.priority = 0;
  const std::optional<Entry> entry = status.hold == Reason::None ? entry_for(controller_, job, 0) : std::nullopt;
  if (!entry) return;
  record.priority = entry->priority;
  if (!record.is_queued || !controller_.priorities.weighted()) return;
  record_priority(controller_, *entry);
  record.parts = controller_.history.priorities.back().parts;
  controller_.history.priorities.pop_back();
}

void Observer::add_usage(const Watched& watched, JobRecord& record) {
  const Job& job = controller_.jobs[watched.job];
  const Tally& tally = tallies_[watched.attempt];
  record.elapsed = std::min(record.end, playout_.now()) - record.start - tally.suspended;
  if (!record.is_over()) return;
  record.exit_code = record.state == JobState::Failed ? 1 : 0;
  record.peak_memory = tally.peak_memory;
  // A job that is known only by its runtime is taken to use all that it holds.
  record.cpu_time = record.elapsed * static_cast<double>(record.tres.cpus);
  if (job.program < 0 || record.shares.empty()) return;
  const int threads = playout_.scene().workload.programs[job.program].work.threads;
  const auto cpus = static_cast<double>(record.tres.cpus);
  const double cores = cpus * record.shares.front().cores / record.shares.front().cpus;
  const double started =
      threads > 0 ? threads : std::max(1, job.resources.tasks) * std::max(1, job.resources.cpus_per_task);
  record.cpu_time = tally.core_time * (std::min(started, cpus) / std::min(started, cores));
}

void Observer::add_script(Watched& watched, const Script& script, JobRecord& record) {
  const Calendar calendar = playout_.scene().workload.calendar;
  const Allocation allocation{controller_.cluster, record, record.asked, record.shares};
  record.typed = Symbol(script.typed);
  record.script = Symbol(script.name);
  record.comment = Symbol(script.comment);
  record.is_batch = script.kind == Script::Kind::Batch;
  record.output_file = Symbol(output_name(script.output, allocation));
  record.error_file = Symbol(output_name(script.errors, allocation));
  const Programs::Transcript* const transcript = playout_.programs().transcript_of(watched.attempt);
  if (transcript == nullptr) return;

  record.cpu_time = {};
  record.peak_memory = {};
  watched.performed.resize(transcript->readings.size(), {std::numeric_limits<std::size_t>::max(), {}});
  for (const ScriptReading& reading : transcript->readings) {
    auto& [steps_ended, done] = watched.performed[&reading - transcript->readings.data()];
    if (std::exchange(steps_ended, reading.step_ends.size()) != reading.step_ends.size()) {
      done = perform(reading, allocation, calendar);
      effort_ += done.effort;
    }
    const Seconds cut_at = &reading == &transcript->readings.back() ? record.end : (&reading + 1)->began;
    Seconds from = reading.began;
    for (std::size_t step = 0; step < done.steps.size() && step <= reading.step_ends.size(); ++step) {
      const Seconds to = step < reading.step_ends.size() ? reading.step_ends[step] : cut_at == never ? from : cut_at;
      record.cpu_time += (to - std::exchange(from, to)) * done.busy_cpus[step];
    }
    for (StepRecord& step : done.job_steps) {
      if (step.state != JobState::Running || cut_at == never) continue;
      step.when.to = cut_at;
      step.state = JobState::Cancelled;
    }
    record.exit_code = reading.step_ends.size() == done.steps.size() ? done.exit_code : 0;
    record.peak_memory = std::max(record.peak_memory, done.peak_memory);
    std::ranges::copy(done.printed, std::back_inserter(record.printed));
    std::ranges::copy(done.job_steps, std::back_inserter(record.steps));
  }
  if (const Seconds suspended = tallies_[watched.attempt].suspended; suspended > Seconds{})
    record.cpu_time = record.cpu_time * (record.elapsed / (record.elapsed + suspended));
  if (const auto cause = cause_of_kill(record.state);
      cause && !record.shares.empty() && script.kind != Script::Kind::Allocation) {
    record.printed.push_back(
        {record.end,
         fmt::format("slurmstepd: error: *** {} ON {} CANCELLED AT {}{} ***\n",
                     fmt::format(fmt::runtime(record.is_batch ? "JOB {}" : "STEP {}.0"), record.id.number),
                     controller_.cluster.nodes[record.shares.front().first_node].name, calendar.format(record.end),
                     *cause),
         true});
  }
}

/// Plans for a run that holds only the jobs which are there now.
void Observer::add_plans(std::vector<JobRecord>& jobs) const {
  const History& history = controller_.history;
  Run run{.policy = controller_.policy,
          .cluster = controller_.cluster,
          .calendar = playout_.scene().workload.calendar,
          .history = {.requests = history.requests, .outages = history.outages, .reservations = history.reservations},
          .end = playout_.now()};
  std::vector<JobRecord*> records;
  for (std::size_t i = 0; i < watched_.size(); ++i) {
    JobRecord& record = jobs[i];
    if (!record.holds_nodes() && !record.is_queued) continue;
    const auto id = static_cast<AttemptId>(records.size());
    records.push_back(&record);
    Attempt& attempt = run.history.attempts.emplace_back(record);
    attempt.first_share = static_cast<int>(run.history.shares.size());
    run.history.shares.insert(run.history.shares.end(), record.shares.begin(), record.shares.end());
    if (record.is_queued) {
      run.history.waits.push_back({record.submit, id, no_attempt, controller_.status[watched_[i].job].reason});
      run.history.priorities.push_back({record.submit, id, record.priority});
    } else if (const Seconds suspended = tallies_[watched_[i].attempt].suspended; record.state == JobState::Suspended) {
      run.history.interruptions.push_back({id, no_attempt, {run.end - suspended}, true});
    } else {
      attempt.start += suspended;
    }
  }
  for (const Promise& promise : planned_starts(Playback(std::move(run)), playout_.now())) {
    records[promise.attempt]->expected_start = promise.when.from;
    records[promise.attempt]->expected_nodes = names_of(promise.shares);
  }
}

SiteState Observer::site() const {
  const History& history = controller_.history;
  SiteState state{.now = playout_.now()};
  std::ranges::copy_if(history.outages, std::back_inserter(state.outages),
                       [&](const Outage& outage) { return outage.when.contains(state.now); });
  std::ranges::copy_if(history.reservations, std::back_inserter(state.reservations),
                       [&](const Reservation& one) { return one.when.to > state.now; });
  for (const PartitionStatus& partition : controller_.partitions)
    state.partitions.push_back({partition.state, partition.max_time});
  FairShare shares = controller_.priorities.shares();
  const std::vector<double> usage = shares.usage(state.now);
  for (const Association& association : controller_.directory.associations()) {
    const auto index = static_cast<int>(state.shares.size());
    const double factor = shares.factor(index, state.now);
    state.shares.push_back({association.account, association.user, association.parent, association.shares,
                            association.shares_of_parent, usage[index], factor});
  }
  state.refused_commands = history.refused_commands;
  state.written_home = playout_.programs().written_home(Symbol(playout_.scene().shell->user));
  state.unused_id = controller_.cluster.slurm.first_job_id;
  for (const Job& job : controller_.jobs) state.unused_id = std::max(state.unused_id, job.id.number + 1);
  return state;
}

}  // namespace twinrack
