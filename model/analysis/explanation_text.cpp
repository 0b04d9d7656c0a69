#include "model/analysis/explanation_text.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

constexpr std::size_t most_stretches = 12;

Seconds stretch_length(const Stretch& stretch) { return stretch.when.to - stretch.when.from; }

Paragraph stretch_paragraph(const Run& run, const Stretch& stretch) {
  const bool ends = stretch.when.to != never;
  Paragraph paragraph{fmt::format("From {}, {}: Reason={}", moment_text(run, stretch.when.from),
                                  ends ? "for " + format_duration(stretch_length(stretch)) : "for good",
                                  stretch.code.str())};
  for (const Cause& cause : stretch.causes)
    paragraph.lines.push_back({cause.duration == never ? "" : format_duration(cause.duration), cause.text});
  return paragraph;
}

/// A job's reason can flip hundreds of times as priorities change, so only the longest stretches are shown.
void add_stretches(std::vector<Paragraph>& paragraphs, const Run& run, std::vector<Stretch> stretches) {
  const std::ptrdiff_t left_out = std::ssize(stretches) - std::ptrdiff_t{most_stretches};
  if (left_out > 0) {
    std::ranges::stable_sort(stretches, std::greater(), stretch_length);
    stretches.resize(most_stretches);
    std::ranges::sort(stretches, {}, [](const Stretch& stretch) { return stretch.when.from.value; });
  }
  for (const Stretch& stretch : stretches) paragraphs.push_back(stretch_paragraph(run, stretch));
  if (left_out > 0)
    paragraphs.push_back({fmt::format("`explain --json` also gives the {}.", counted(left_out, "shorter one"))});
}

std::string sample_text(const Run& run, const PrioritySample& sample) {
  std::vector<std::string> parts;
  for (auto [name, part] : named_parts(sample.parts)) {
    std::string words = name;
    std::ranges::replace(words, '_', ' ');
    if (std::lround(part) != 0) parts.push_back(fmt::format("{} {}", words, fmt::group_digits(std::lround(part))));
  }
  return fmt::format("{} at {}{}{}", fmt::group_digits(std::llround(sample.priority)), moment_text(run, sample.at),
                     parts.empty() ? "" : ": ", fmt::join(parts, ", "));
}

Paragraph opening_paragraph(const Run& run, const Explanation& explanation) {
  const Attempt& job = run.history.attempts[explanation.attempt];
  std::vector<Paragraph::Line> lines{
      {job.number > 1 ? "Requeued" : "Submitted", fmt::format("{}; {}", moment_text(run, job.submit), who_text(job))}};
  if (job.tres.cpus > 0) lines.push_back({job.started() ? "Given" : "Asked for", resources_text(run.cluster, job)});
  std::string label = "Priority";
  for (const PrioritySample& sample : explanation.priorities)
    lines.push_back({std::exchange(label, ""), sample_text(run, sample)});
  if (explanation.priorities.empty() && job.eligible < pending_interval(job).to) {
    lines.push_back({label, run.policy == Policy::Slurm
                                ? "no weight is set, so jobs of one PriorityTier go in order of submission"
                                : "in order of submission"});
  }
  lines.push_back({"In short", explanation.summary});
  return {"", std::move(lines)};
}

Paragraph runtime_paragraph(const Run& run, const std::vector<RuntimePart>& parts) {
  Seconds total;
  for (const RuntimePart& part : parts) total += part.time;
  Paragraph paragraph{"Its runtime"};
  for (const RuntimePart& part : parts) {
    std::string line = fmt::format("{} ({})", format_duration(part.time), percent(part.time / total));
    if (!part.slowed_by.empty() && format_duration(part.alone) != format_duration(part.time)) {
      line += fmt::format(", against {} alone: slowed by {}", format_duration(part.alone),
                          some_jobs_text(run, part.slowed_by));
    }
    paragraph.lines.push_back({std::string(to_string(part.activity)), line});
  }
  return paragraph;
}

}  // namespace

std::vector<Paragraph> paragraphs_of(const Run& run, const Explanation& explanation) {
  const Attempt& job = run.history.attempts[explanation.attempt];
  std::vector<Paragraph> paragraphs{{fmt::format("Job {} {}{}", to_string(job.id), one_line(job.name.str()),
                                                 job.number > 1 ? fmt::format(", attempt {}", job.number) : "")},
                                    opening_paragraph(run, explanation)};
  add_stretches(paragraphs, run, explanation.stretches);
  Paragraph course;
  for (const std::string& line : explanation.course) course.lines.push_back({course.lines.empty() ? "Then" : "", line});
  if (!course.lines.empty()) paragraphs.push_back(std::move(course));
  if (!explanation.runtime.empty()) paragraphs.push_back(runtime_paragraph(run, explanation.runtime));
  return paragraphs;
}

}  // namespace twinrack
