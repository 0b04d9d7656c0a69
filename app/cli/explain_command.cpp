#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/result_text.hpp"
#include "app/cli/terminal.hpp"
#include "model/analysis/explanation_text.hpp"
#include "model/formats/open_run.hpp"
#include "model/formats/results_json.hpp"

namespace twinrack::cli {
namespace {

std::string explanation_text(const Run& run, const Explanation& explanation) {
  std::string text;
  for (const Paragraph& paragraph : paragraphs_of(run, explanation)) {
    if (!text.empty()) text += '\n';
    if (!paragraph.heading.empty()) text += paragraph.heading + '\n';
    for (const auto& [label, line] : paragraph.lines)
      text += labelled(paragraph.heading.empty() || label.empty() ? label : "  " + label, line);
  }
  return text;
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
