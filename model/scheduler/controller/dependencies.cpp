#include "model/scheduler/controller/dependencies.hpp"

#include <algorithm>
#include <numeric>

namespace twinrack {
namespace {

using VerdictKind = Dependencies::Verdict::Kind;

bool is_over(JobState state) { return state != JobState::Pending && state != JobState::Running; }

}  // namespace

Dependencies::Dependencies(std::span<const Job> jobs) : jobs_(jobs) {
  if (std::ranges::any_of(jobs, [](const Job& job) { return !job.dependency.empty(); })) progress_.resize(jobs.size());
}

std::span<const JobIndex> Dependencies::with_id(JobId id) {
  if (by_id_.empty()) {
    by_id_.resize(jobs_.size());
    std::iota(by_id_.begin(), by_id_.end(), 0);
    std::ranges::stable_sort(by_id_, {}, [&](JobIndex job) { return jobs_[job].id; });
  }
  if (id.task >= 0) return std::ranges::equal_range(by_id_, id, {}, [&](JobIndex job) { return jobs_[job].id; });
  return std::ranges::equal_range(by_id_, id.number, {}, [&](JobIndex job) { return jobs_[job].id.number; });
}

const std::optional<Dependency>& Dependencies::dependency_of(JobIndex job) {
  const Symbol text = jobs_[job].dependency;
  const auto [known, is_new] = parsed_.try_emplace(text);
  if (is_new) known->second = parse_dependency(text.str());
  return known->second;
}

Dependencies::Namesakes& Dependencies::namesakes(JobIndex job) { return namesakes_[jobs_[job].user][jobs_[job].name]; }

bool Dependencies::is_valid(JobIndex job) {
  if (jobs_[job].dependency.empty()) return true;
  const std::optional<Dependency>& dependency = dependency_of(job);
  return dependency && std::ranges::all_of(dependency->conditions, [&](const Dependency::Condition& condition) {
           if (condition.kind == Dependency::Kind::Singleton) return true;
           const std::span<const JobIndex> targets = with_id(condition.job);
           // Slurm takes a job that it does not know for one that ended long ago.
           return targets.empty() || progress_[targets.front()].state != JobState::Rejected;
         });
}

void Dependencies::on_submit(JobIndex job) {
  if (progress_.empty()) return;
  progress_[job].state = JobState::Pending;
  ++changes_;
  namesakes(job).unfinished.insert(job);
}

void Dependencies::notify(JobIndex job, std::vector<JobIndex>& affected) {
  ++changes_;
  const auto waiting = waiting_on_.find(job);
  if (waiting == waiting_on_.end()) return;
  affected.insert(affected.end(), waiting->second.begin(), waiting->second.end());
  waiting_on_.erase(waiting);
}

void Dependencies::on_start(JobIndex job, Seconds now, std::vector<JobIndex>& affected) {
  if (progress_.empty()) return;
  progress_[job] = {JobState::Running, now};
  namesakes(job).running.insert(job);
  notify(job, affected);
}

void Dependencies::on_requeue(JobIndex job) {
  if (progress_.empty()) return;
  progress_[job] = {JobState::Pending};
  namesakes(job).running.erase(job);
  ++changes_;
}

void Dependencies::on_end(JobIndex job, JobState state, Seconds now, std::vector<JobIndex>& affected) {
  if (progress_.empty()) return;
  progress_[job] = {state, std::min(progress_[job].began, now)};
  notify(job, affected);
  Namesakes& others = namesakes(job);
  others.running.erase(job);
  others.unfinished.erase(job);
  if (!others.unfinished.empty()) affected.push_back(*others.unfinished.begin());
}

Dependencies::Verdict Dependencies::check(JobIndex job, const Dependency::Condition& condition, Seconds now) {
  if (condition.kind == Dependency::Kind::Singleton) {
    const Namesakes& others = namesakes(job);
    if (const JobIndex first = *others.unfinished.begin(); first < job) return {VerdictKind::Waiting, first};
    return others.running.empty() ? Verdict{} : Verdict{VerdictKind::Waiting, *others.running.begin()};
  }

  std::span<const JobIndex> targets = with_id(condition.job);
  if (condition.kind == Dependency::Kind::AfterCorr && jobs_[job].id.is_array_task()) {
    if (const auto twin = with_id({condition.job.number, jobs_[job].id.task}); !twin.empty()) targets = twin;
  }
  if (targets.empty()) return {};
  Verdict verdict;
  if (targets.size() == 1) {
    verdict = check(targets, condition, now);
  } else {
    // Every task of one array may wait for the whole of another.
    Known& known = known_[&condition];
    if (known.changes != changes_ || known.at != now) known = {changes_, now, check(targets, condition, now)};
    verdict = known.verdict;
  }
  if (verdict.kind == VerdictKind::Waiting) waiting_on_[verdict.blocker].insert(job);
  return verdict;
}

Dependencies::Verdict Dependencies::check(std::span<const JobIndex> targets, const Dependency::Condition& condition,
                                          Seconds now) const {
  // From the back, where the task that finishes last usually is.
  JobIndex failed = -1;
  for (auto target = targets.rbegin(); target != targets.rend(); ++target) {
    const Progress& progress = progress_[*target];
    if (condition.kind == Dependency::Kind::After) {
      if (const Seconds due = progress.began + condition.delay; due > now) return {VerdictKind::Waiting, *target, due};
    } else if (!is_over(progress.state)) {
      return {VerdictKind::Waiting, *target};
    } else if (progress.state != JobState::Completed) {
      failed = *target;
    }
  }
  if (condition.kind == Dependency::Kind::AfterNotOk && failed < 0) return {VerdictKind::Never, targets.front()};
  if ((condition.kind == Dependency::Kind::AfterOk || condition.kind == Dependency::Kind::AfterCorr) && failed >= 0)
    return {VerdictKind::Never, failed};
  return {};
}

Dependencies::Verdict Dependencies::check(JobIndex job, Seconds now) {
  const Dependency& dependency = *dependency_of(job);
  // One such outcome settles the whole; without one, any condition that still waits does.
  const VerdictKind decisive = dependency.any_suffices ? VerdictKind::Met : VerdictKind::Never;
  Verdict whole;
  for (const Dependency::Condition& condition : dependency.conditions) {
    const Verdict part = check(job, condition, now);
    if (part.kind == decisive) return part;
    const Seconds ask_again = std::min(whole.ask_again, part.ask_again);
    if (whole.kind != VerdictKind::Waiting) whole = part;
    whole.ask_again = ask_again;
  }
  return whole;
}

}  // namespace twinrack
