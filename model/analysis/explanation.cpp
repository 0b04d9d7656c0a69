#include "model/analysis/explanation.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "model/analysis/wait_causes.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

std::string summary_of(const Attempt& job, const std::vector<Stretch>& stretches) {
  if (job.state == JobState::Rejected) return fmt::format("It was rejected at submission: {}.", job.reason.str());
  if (job.started_by == StartedBy::Login) return "It ran on a login node, so it did not queue.";
  if (job.started_by == StartedBy::Log) return "It was already running when the log began, or the snapshot was taken.";
  if (stretches.empty()) return job.started() ? "It started at once." : "It was cancelled as it was submitted.";
  if (stretches.back().when.to == never) {
    return fmt::format("It never starts: at the end of the run it still waits {}.",
                       stretches.back().causes.front().headline);
  }
  std::map<std::string_view, Seconds> totals;
  for (const Stretch& stretch : stretches) {
    for (const Cause& cause : stretch.causes) totals[cause.headline] += cause.duration;
  }
  const auto& [headline, longest] =
      *std::ranges::max_element(totals, {}, [](const auto& total) { return total.second.value; });
  const Seconds waited = pending_interval(job).to - job.submit;
  return fmt::format("It waited {}{} {}{}.", format_duration(waited),
                     totals.size() == 1 ? "" : fmt::format(", {:.0f}% of that", 100 * (longest / waited)), headline,
                     job.started() ? "" : ", and was then cancelled");
}

std::string interruption_text(const Playback& playback, const Interruption& stop) {
  const Run& run = playback.run();
  const std::string by =
      stop.by == no_attempt ? "by an admin" : "to make room for " + job_text(playback.attempt(stop.by));
  if (!stop.suspended) return fmt::format("It was preempted at {} {}.", moment_text(run, stop.when.from), by);
  return fmt::format(
      "It was suspended at {} {}, {}.", moment_text(run, stop.when.from), by,
      stop.when.to == never ? "and never resumed" : "for " + format_duration(stop.when.to - stop.when.from));
}

std::string ending_text(const Run& run, const Attempt& job) {
  std::string text = fmt::format("It ended as {} at {}, after {}", to_string(job.state), moment_text(run, job.end),
                                 format_duration(job.end - job.start));
  if (job.state == JobState::Timeout && job.time_limit != never)
    text += ", at its time limit of " + format_duration(job.time_limit);
  for (const Outage& outage : run.history.outages) {
    const auto is_on_node = [&](const Share& share) {
      return outage.node >= share.first_node && outage.node < share.first_node + share.node_count;
    };
    if (job.state == JobState::NodeFail && outage.when.from == job.end &&
        std::ranges::any_of(run.history.shares_of(job), is_on_node)) {
      return fmt::format("{}, when {} went down.", text, one_line(run.cluster.nodes[outage.node].name));
    }
  }
  return text + '.';
}

std::string program_text(const ProgramRecord& program) {
  if (program.measured != never) return fmt::format("In the loop, {}.", measurement_text(program));
  if (!program.failure.empty()) return fmt::format("It could not finish: {}.", program.failure.str());
  if (program.recorded != never) {
    return fmt::format("As class {}, its recorded {} becomes {} on this hardware.", one_line(program.name.str()),
                       format_duration(program.recorded), format_duration(program.predicted));
  }
  return fmt::format("With the cluster to itself, {} would take {}.",
                     program.name.empty() ? "its work" : program.name.str(), format_duration(program.predicted));
}

std::vector<std::string> course_of(const Playback& playback, AttemptId id,
                                   const std::optional<ProgramRecord>& program) {
  const Run& run = playback.run();
  const Attempt& job = playback.attempt(id);
  if (!job.started()) return {};
  std::vector<std::string> course{fmt::format("It started at {} on {}{}.", moment_text(run, job.start),
                                              nodes_text(run, job),
                                              job.started_by == StartedBy::Backfill ? ", by backfill" : "")};
  if (job.recorded_start != never && job.started_by != StartedBy::Log) {
    course.push_back(fmt::format("In the log it started at {}.", moment_text(run, job.recorded_start)));
  }
  for (const Interruption& stop : playback.interruptions_of(id)) course.push_back(interruption_text(playback, stop));
  if (job.end != never) course.push_back(ending_text(run, job));
  if (program) course.push_back(program_text(*program));
  return course;
}

}  // namespace

Explanation explain(const Playback& playback, AttemptId attempt) {
  std::vector<Stretch> stretches = explain_wait(playback, attempt);
  const std::vector<ProgramRecord>& programs = playback.run().history.programs;
  const auto found = std::ranges::find(programs, attempt, &ProgramRecord::attempt);
  const auto program = found == programs.end() ? std::nullopt : std::optional(*found);
  std::string summary = summary_of(playback.attempt(attempt), stretches);
  return {.attempt = attempt,
          .summary = std::move(summary),
          .stretches = std::move(stretches),
          .priorities = playback.priorities_of(attempt),
          .course = course_of(playback, attempt, program),
          .program = program,
          .runtime = split_runtime(playback.run(), attempt)};
}

std::array<std::pair<const char*, float>, 8> named_parts(const PriorityParts& parts) {
  return {{{"age", parts.age},
           {"association", parts.association},
           {"fair_share", parts.fair_share},
           {"job_size", parts.job_size},
           {"partition", parts.partition},
           {"qos", parts.qos},
           {"tres", parts.tres},
           {"nice", 0 - parts.nice}}};
}

std::vector<AttemptId> find_attempts(const Run& run, std::string_view job) {
  const std::vector<Attempt>& attempts = run.history.attempts;
  const auto matching = [&](auto matches) {
    std::vector<AttemptId> found;
    for (AttemptId id = 0; id < std::ssize(attempts); ++id) {
      if (matches(attempts[id])) found.push_back(id);
    }
    return found;
  };
  const std::optional<JobId> id = parse_job_id(trimmed(job));
  std::vector<AttemptId> found = matching([&](const Attempt& attempt) {
    return id && (id->task < 0 ? attempt.id.number == id->number : attempt.id == *id);
  });
  if (found.empty())
    found = matching([name = Symbol(job)](const Attempt& attempt) { return !name.empty() && attempt.name == name; });
  if (found.empty())
    throw InputError({}, fmt::format("this run has no job '{}'; its jobs.csv lists the ids and names", job));

  std::set<std::int64_t> numbers;
  for (const AttemptId one : found) numbers.insert(attempts[one].id.number);
  if (numbers.size() > 1) {
    throw InputError({}, fmt::format("{} are named '{}'; give an id, such as {}", counted(std::ssize(numbers), "job"),
                                     job, *numbers.begin()));
  }
  const JobId slowest = attempts[*std::ranges::max_element(found, {}, [&](AttemptId one) {
                          return (pending_interval(attempts[one]).to - attempts[one].submit).value;
                        })].id;
  std::erase_if(found, [&](AttemptId one) { return attempts[one].id != slowest; });
  return found;
}

}  // namespace twinrack
