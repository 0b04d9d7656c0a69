#pragma once

#include <algorithm>

#include "model/run/run.hpp"

namespace twinrack::test {

/// A run with no jobs yet, on nodes n1 to n4 of 10 CPUs, 1,000 MB and 2 GPUs each.
inline Run empty_run() {
  Run run;
  run.title = "Made up";
  run.cluster.groups = {{.name = "n", .cores = 10, .memory{1'000}, .gpus = {{.count = 2}}}};
  run.cluster.nodes = {{"n1"}, {"n2"}, {"n3"}, {"n4"}};
  run.platform_yaml = "nodes: {n: {count: 4, cores: 10, memory: 1000MB, gpus: 2}}\n";
  run.history.requests.emplace_back();
  return run;
}

/// Adds a job of one CPU that completes, or that stays pending if `start` is infinite. Ids count from 1.
inline Attempt& add_job(Run& run, double submit, double start = never.value, double end = never.value) {
  Attempt& attempt = run.history.attempts.emplace_back();
  attempt.id = {std::ssize(run.history.attempts)};
  attempt.submit = attempt.eligible = {submit};
  attempt.start = {start};
  attempt.end = {end};
  attempt.tres = {.cpus = 1, .nodes = 1};
  if (attempt.started()) {
    attempt.state = JobState::Completed;
    attempt.started_by = StartedBy::MainPass;
  }
  run.end = std::max(run.end, attempt.end == never ? attempt.submit : attempt.end);
  return attempt;
}

/// Adds the attempt that follows `earlier`, which is marked as requeued.
inline Attempt& add_retry(Run& run, AttemptId earlier, double start, double end) {
  run.history.attempts[earlier].state = JobState::Requeued;
  const Attempt previous = run.history.attempts[earlier];
  Attempt& attempt = add_job(run, previous.end.value, start, end);
  attempt.id = previous.id;
  attempt.number = static_cast<std::int16_t>(previous.number + 1);
  return attempt;
}

}  // namespace twinrack::test
