#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/result_text.hpp"
#include "app/cli/terminal.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/open_run.hpp"
#include "model/formats/results_json.hpp"

namespace twinrack::cli {
namespace {

constexpr std::size_t most_stretches = 12;

Seconds length_of(const Stretch& stretch) { return stretch.when.to - stretch.when.from; }

std::string stretch_text(const Run& run, const Stretch& stretch) {
  const bool ends = stretch.when.to != never;
  std::string text = fmt::format("\nFrom {}, {}: Reason={}\n", moment_text(run, stretch.when.from),
                                 ends ? "for " + format_duration(length_of(stretch)) : "for good", stretch.code.str());
  for (const Cause& cause : stretch.causes)
    text += labelled(cause.duration == never ? "" : "  " + format_duration(cause.duration), cause.text);
  return text;
}

/// A job's reason can flip hundreds of times as priorities change, so only the longest stretches are shown.
std::string stretches_text(const Run& run, std::vector<Stretch> stretches) {
  std::string rest;
  if (stretches.size() > most_stretches) {
    rest = fmt::format("\n--json also gives the {}.\n",
                       counted(std::ssize(stretches) - std::ptrdiff_t{most_stretches}, "shorter one"));
    std::ranges::stable_sort(stretches, std::greater(), length_of);
    stretches.resize(most_stretches);
    std::ranges::sort(stretches, {}, [](const Stretch& stretch) { return stretch.when.from.value; });
  }
  std::string text;
  for (const Stretch& stretch : stretches) text += stretch_text(run, stretch);
  return text + rest;
}

std::string priority_text(const Run& run, const PrioritySample& sample) {
  std::vector<std::string> parts;
  for (auto [name, part] : named_parts(sample.parts)) {
    std::string words = name;
    std::ranges::replace(words, '_', ' ');
    if (std::lround(part) != 0) parts.push_back(fmt::format("{} {}", words, fmt::group_digits(std::lround(part))));
  }
  return fmt::format("{} at {}{}{}", fmt::group_digits(std::llround(sample.priority)), moment_text(run, sample.at),
                     parts.empty() ? "" : ": ", fmt::join(parts, ", "));
}

std::string runtime_text(const Run& run, const std::vector<RuntimePart>& parts) {
  Seconds total;
  for (const RuntimePart& part : parts) total += part.time;
  std::string text = parts.empty() ? "" : "\nIts runtime\n";
  for (const RuntimePart& part : parts) {
    std::string line = fmt::format("{} ({})", format_duration(part.time), percent(part.time / total));
    if (!part.slowed_by.empty() && format_duration(part.alone) != format_duration(part.time)) {
      line += fmt::format(", against {} alone: slowed by {}", format_duration(part.alone),
                          some_jobs_text(run, part.slowed_by));
    }
    text += labelled(fmt::format("  {}", to_string(part.activity)), line);
  }
  return text;
}

std::string explanation_text(const Run& run, const Explanation& explanation) {
  const Attempt& job = run.history.attempts[explanation.attempt];
  std::string text = fmt::format("Job {} {}{}\n\n", to_string(job.id), one_line(job.name.str()),
                                 job.number > 1 ? fmt::format(", attempt {}", job.number) : "");
  text += labelled(job.number > 1 ? "Requeued" : "Submitted",
                   fmt::format("{}; {}", moment_text(run, job.submit), who_text(job)));
  if (job.tres.cpus > 0) text += labelled(job.started() ? "Given" : "Asked for", resources_text(run.cluster, job));
  std::string_view label = "Priority";
  for (const PrioritySample& sample : explanation.priorities)
    text += labelled(std::exchange(label, ""), priority_text(run, sample));
  if (explanation.priorities.empty() && job.eligible < pending_interval(job).to) {
    text += labelled(label, run.policy == Policy::Slurm
                                ? "no weight is set, so jobs of one PriorityTier go in order of submission"
                                : "in order of submission");
  }
  text += labelled("In short", explanation.summary) + stretches_text(run, explanation.stretches);
  if (!explanation.course.empty()) text += '\n';
  label = "Then";
  for (const std::string& line : explanation.course) text += labelled(std::exchange(label, ""), line);
  return text + runtime_text(run, explanation.runtime);
}

}  // namespace

void explain_command(const ExplainOptions& options) {
  const Playback playback(open_run(options.run));
  const Run& run = playback.run();
  const std::vector<AttemptId> attempts = find_attempts(run, options.job);
  const JobId id = playback.attempt(attempts.front()).id;
  if (id.is_array_task() && to_string(id) != options.job) {
    print_notes({fmt::format("{} is an array; {} is the task that waited longest", options.job, to_string(id))});
  }
  Json json{{"job_id", to_string(id)}, {"attempts", Json::array()}};
  std::string text;
  for (const AttemptId attempt : attempts) {
    const Explanation explanation = explain(playback, attempt);
    json["attempts"].push_back(explanation_json(run, explanation));
    text += (text.empty() ? "" : "\n") + explanation_text(run, explanation);
  }
  options.json ? print_bytes(json_text(json)) : print_result(text);
}

}  // namespace twinrack::cli
