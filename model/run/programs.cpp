#include "model/run/programs.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <fmt/core.h>

#include "model/base/large_list.hpp"
#include "model/base/quantity_text.hpp"
#include "model/work/kernels.hpp"
#include "model/work/memory_limit.hpp"

namespace twinrack {
namespace {

Bytes traffic_of(const Step& step) {
  Bytes total;
  if (step.activity != Activity::Network && step.activity != Activity::Storage) return total;
  for (const Flow& flow : step.flows) {
    if (flow.through != Flow::Through::Memory) total += flow.amount;
  }
  return total;
}

Seconds runtime_left(const Job& job, const Attempt& attempt) {
  if (attempt.started_by != StartedBy::Log) return job.runtime;
  return std::max(Seconds{}, job.runtime - job.seen.head_start);
}

bool ended_by_itself(JobState outcome) {
  return outcome == JobState::Completed || outcome == JobState::Failed || outcome == JobState::OutOfMemory;
}

}  // namespace

Programs::Programs(const Scene& scene, History& history, SimulatedMachine& machine, RunOnRealCores measure)
    : scene_(scene),
      history_(history),
      machine_(machine),
      measure_(std::move(measure)),
      timers_(scene.workload.jobs.size()),
      measurements_(scene.measurements) {
  if (scene.workload.programs.empty()) return;
  // Room to spare, as growing would hold each list twice for a moment.
  constexpr std::size_t most_stints_usually = 8;
  reserve_large(history.programs, history.attempts.capacity());
  reserve_large(history.stints, history.attempts.capacity() * most_stints_usually);
}

void Programs::carry_out(Decision decision, Seconds now) {
  if (decision.kind == Decision::Kind::Start) return start(decision, now);
  timers_.carry_out(decision, now);
  if (courses_.empty()) return;
  const auto found = courses_.find(decision.job);
  if (found == courses_.end()) return;
  if (decision.kind == Decision::Kind::Resume) return begin_step(decision.job, found->second, now);
  interrupt(decision.job, found->second, now);
  if (decision.kind == Decision::Kind::Kill) courses_.erase(found);
}

void Programs::start(Decision decision, Seconds now) {
  const Job& job = scene_.workload.jobs[decision.job];
  if (job.program < 0) {
    // What ended a job from outside would do so at the same time on any hardware.
    for (const ApplicationClass& kind : scene_.classes) {
      if (ended_by_itself(job.outcome) && kind.matches(history_.attempts[decision.attempt]))
        return start_carried_over(decision, kind, now);
    }
    return timers_.start(decision.job, now + runtime_left(job, history_.attempts[decision.attempt]));
  }
  Course& course = courses_[decision.job] = {.attempt = decision.attempt, .outcome = job.outcome};
  if (const auto& script = scene_.workload.programs[job.program].script)
    return start_script(script, decision.job, course, now);
  describe(scene_.workload.programs[job.program], decision.job, course);
  std::ranges::reverse(course.steps);
  if (course.on_timer) timers_.start(decision.job, now + total_time(course.steps));
  begin_step(decision.job, course, now);
}

void Programs::start_carried_over(Decision decision, const ApplicationClass& kind, Seconds now) {
  const Job& job = scene_.workload.jobs[decision.job];
  const Attempt& attempt = history_.attempts[decision.attempt];
  Carried carried = carry_over(runtime_left(job, attempt), kind, attempt, history_.shares_of(attempt),
                               scene_.baseline ? *scene_.baseline : scene_.cluster, scene_.cluster);
  history_.programs.push_back({.attempt = decision.attempt,
                               .name = Symbol(kind.name),
                               .predicted = carried.runtime,
                               .recorded = runtime_left(job, attempt)});
  Course& course = courses_[decision.job] = {decision.attempt, std::move(carried.steps), job.outcome, 0, never, true};
  // The scheduler lets a logged job overrun its limit, but the log vouches only for the time that it really ran.
  if (const Seconds allowed = std::max(attempt.time_limit, job.runtime);
      job.recorded.may_overrun && carried.runtime > allowed) {
    carried.runtime = allowed;
    course.outcome = JobState::Timeout;
  }
  std::ranges::reverse(course.steps);
  timers_.start(decision.job, now + carried.runtime);
  begin_step(decision.job, course, now);
}

void Programs::describe(const Program& program, JobIndex index, Course& course) {
  const Job& job = scene_.workload.jobs[index];
  const Cluster& cluster = scene_.cluster;
  const Attempt& attempt = history_.attempts[course.attempt];
  const std::span<const Share> shares = history_.shares_of(attempt);
  ProgramRecord& record = history_.programs.emplace_back(ProgramRecord{.attempt = course.attempt});
  if (job.on_login_node) {
    course.home = login_node;
    const int login = cluster.find_login(job.resources.required_nodes.str()).value_or(0);
    course.steps = login_steps_of(program.work, cluster, login);
    record.predicted = total_time(course.steps);
    fill_home(program.work, attempt, course, record);
    return;
  }

  course.home = shares.front().first_node;
  const Work work = program.kernel       ? work_of(*program.kernel, cluster.group_of(course.home).figures)
                    : program.per_second ? scaled(program.work, job.runtime.value)
                                         : program.work;
  const int nodes = static_cast<int>(attempt.tres.nodes);
  const int tasks = std::max({job.resources.tasks, nodes * std::max(1, job.resources.tasks_per_node)});
  const int ranks = work.ranks > 0 ? work.ranks : work.threads > 0 ? std::min(tasks, work.threads) : tasks;
  const NodeUses uses =
      lay_out(shares, ranks, work.threads > 0 ? work.threads : ranks * std::max(1, job.resources.cpus_per_task));
  course.steps = steps_of(work, cluster, uses);
  record.predicted = total_time(course.steps);
  record.peak_memory = work.peak_memory;
  if (program.kernel) record.name = Symbol(to_string(*program.kernel));
  if (!program.kernel && !program.per_second && attempt.number == 1) note_idle_work(work, attempt, uses);

  const double fits = part_that_fits(work.peak_memory, uses, shares, cluster);
  if (attempt.tres.gpus == 0 && (work.gpu.flops > Flops{} || work.gpu.stream + work.gpu.copy > Bytes{})) {
    course.steps.clear();
    course.outcome = JobState::Failed;
    record.failure = Symbol("its work needs a GPU, and it was given none");
  } else if (fits < 1) {
    // Assumed: memory grows evenly to its peak.
    cut_short(course.steps, record.predicted * fits);
    course.outcome = JobState::OutOfMemory;
    record.failure = Symbol(fmt::format("it needs {} at its peak", format_memory(work.peak_memory)));
    record.peak_memory.value = std::llround(static_cast<double>(work.peak_memory.value) * fits);
  } else if (program.in_the_loop) {
    measure(program, course, record);
  } else {
    fill_home(work, attempt, course, record);
  }
}

/// Space is claimed when a job starts. What it writes last does not fit, so it fails at its very end.
void Programs::fill_home(const Work& work, const Attempt& attempt, Course& course, ProgramRecord& record) {
  const std::optional<Bytes> quota = scene_.cluster.file_server().home_quota;
  if (!quota || work.home == Bytes{}) return;
  auto& claims = homes_[attempt.user];
  // A later attempt overwrites what an earlier one wrote.
  Bytes& claim = claims.by_job[attempt.id];
  const Bytes others = claims.total - claim;
  claim = std::min(work.home, *quota - others);
  claims.total = others + claim;
  if (claim == work.home) return;
  cut_short(course.steps, record.predicted - course.steps.back().alone * ((work.home - claim) / work.write));
  course.outcome = JobState::Failed;
  record.failure = Symbol(fmt::format("Disk quota exceeded: it writes {} to a home with {} of {} free",
                                      format_amount(work.home.value, "B"), format_amount(claim.value, "B"),
                                      format_amount(quota->value, "B")));
}

void Programs::note_idle_work(const Work& work, const Attempt& attempt, const NodeUses& uses) {
  int ranks = 0;
  int gpus = 0;
  for (const NodeUse& use : uses) {
    ranks += use.ranks;
    gpus += use.gpus;
  }
  if (ranks == 1 && !work.mpi.empty())
    jobs_by_note_["`mpi` takes no time on one rank; ask for more tasks, or give `ranks`"].push_back(attempt.name);
  if (gpus > 0 && work.gpu.used > gpus)
    jobs_by_note_["`gpu.used` is more than the GPUs that its ranks were given, so it uses only those"].push_back(
        attempt.name);
}

std::vector<std::string> Programs::notes() const {
  std::vector<std::string> notes;
  notes.reserve(jobs_by_note_.size());
  for (const auto& [text, jobs] : jobs_by_note_) {
    const std::string others = jobs.size() > 1 ? fmt::format(" and {} more", jobs.size() - 1) : "";
    notes.push_back(fmt::format("{} (job {}{})", text, jobs.front().str(), others));
  }
  if (scene_.classes.empty()) return notes;
  std::unordered_set<Symbol> used;
  for (const ProgramRecord& record : history_.programs) used.insert(record.name);
  for (const ApplicationClass& kind : scene_.classes) {
    if (used.contains(Symbol(kind.name))) continue;
    notes.push_back(
        fmt::format("the class '{}' applies to no job. A job that ran to its own end takes the first class "
                    "whose name, partition and account all match",
                    kind.name));
  }
  return notes;
}

void Programs::measure(const Program& program, Course& course, ProgramRecord& record) {
  const Attempt& attempt = history_.attempts[course.attempt];
  const auto [known, is_new] = measurements_.try_emplace({attempt.id, record.name.str()});
  Measurement& measured = known->second;
  if (is_new) {
    measured = measure_(*program.kernel, std::min(*program.in_the_loop, attempt.time_limit));
    // As it will be saved, so that the replay is exact.
    measured.time.value = std::round(measured.time.value * 1e6) / 1e6;
  }
  record.measured = measured.time;
  record.failure = Symbol(measured.failure);
  if (!measured.failure.empty())
    course.outcome = measured.time >= attempt.time_limit ? JobState::Timeout : JobState::Failed;
  // The model only divides the measured time up.
  for (Step& step : course.steps) {
    step.alone = measured.time * (step.alone / record.predicted);
    step.flows.clear();
  }
  course.on_timer = true;
}

void Programs::begin_step(JobIndex job, Course& course, Seconds now) {
  if (course.on_timer) {
    course.step_began = now;
  } else if (course.steps.empty() && course.awaits_typing) {
    has_idled_ = true;
  } else if (course.steps.empty()) {
    timers_.start(job, now);
  } else {
    course.step_began = now;
    machine_.start(job, course.steps.back(), course.home);
    ++steps_under_way_;
  }
}

void Programs::interrupt(JobIndex job, Course& course, Seconds now) {
  Seconds began = std::exchange(course.step_began, never);
  if (began == never) return;
  if (!course.on_timer) {
    Step& step = course.steps.back();
    const Seconds whole = step.alone;
    const Bytes traffic = traffic_of(step);
    machine_.stop(job, step);
    --steps_under_way_;
    return record(course, step, {began, now}, whole - step.alone, traffic - traffic_of(step));
  }
  while (!course.steps.empty() && began < now) {
    Step& step = course.steps.back();
    const Seconds end = std::min(now, began + step.alone);
    record(course, step, {began, end}, end - began, traffic_of(step) * ((end - began) / step.alone));
    const Seconds done = end - std::exchange(began, end);
    for (Flow& flow : step.flows) flow.amount = flow.amount * (1 - done / step.alone);
    step.alone -= done;
    if (end < now) course.steps.pop_back();
  }
}

void Programs::record(const Course& course, const Step& step, Interval when, Seconds alone, Bytes traffic) {
  if (when.from == when.to) return;
  const bool writes = !step.flows.empty() && step.flows.front().through == Flow::Through::ToStorage;
  history_.stints.push_back({when, std::min(alone, when.to - when.from), course.attempt,
                             static_cast<float>(step.busy_cores), step.busy_gpus, step.activity, !step.flows.empty(),
                             writes, static_cast<float>(traffic.value)});
}

void Programs::follow_machine(Seconds now) {
  for (const JobIndex job : machine_.done()) {
    Course& course = courses_.at(job);
    const Step& step = course.steps.back();
    record(course, step, {std::exchange(course.step_began, never), now}, step.alone, traffic_of(step));
    course.steps.pop_back();
    if (course.transcript != nullptr) course.transcript->readings.back().step_ends.push_back(now);
    --steps_under_way_;
    begin_step(job, course, now);
  }
}

std::optional<Programs::Ending> Programs::take_ended(Seconds now) {
  if (timers_.next() > now) return std::nullopt;
  const JobIndex job = timers_.pop();
  const auto course = courses_.empty() ? courses_.end() : courses_.find(job);
  return Ending{job, course == courses_.end() ? scene_.workload.jobs[job].outcome : course->second.outcome};
}

}  // namespace twinrack
