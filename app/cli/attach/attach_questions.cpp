#include "app/cli/attach/attach_questions.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/commands/admin_command.hpp"
#include "model/formats/scene_jobs.hpp"
#include "model/formats/scene_output.hpp"

namespace twinrack::cli {
namespace {

std::string own_name(const AttachOptions& options) {
  if (const std::size_t at = options.ssh.value_or("").rfind('@'); at != std::string::npos)
    return options.ssh->substr(0, at);
  const passwd* const entry = getpwuid(getuid());
  return entry == nullptr ? "user" : entry->pw_name;
}

std::optional<BatchScript> local_script(const std::string& name) {
  if (name.empty()) return std::nullopt;
  return BatchScript{std::filesystem::path(name).filename(), read_script_bytes(name)};
}

Seconds moment_of_change(const std::string& text, Calendar calendar) {
  if (text.empty()) return {};
  const auto moment = parse_duration(text) && text.find(':') == std::string::npos
                          ? parse_duration(text)
                          : calendar.parse_slurm_moment(text, {});
  if (!moment || *moment < Seconds{} || *moment > live::longest_assumed) {
    throw InputError({}, fmt::format("--at is '{}', but it should be a moment to come, such as noon, 16:30, 2h or {}",
                                     text, calendar.format(day, "%FT%R")));
  }
  return *moment;
}

/// As settings of the snapshot.
std::vector<std::string> changes_of(const AttachOptions& options, const Scene& snapshot, Answers& answers) {
  const Calendar calendar = snapshot.workload.calendar;
  const Seconds at = moment_of_change(options.at, calendar);
  std::vector<std::string> settings = answers.changes = options.settings;
  const auto add = [&](const char* option, Seconds when, const std::string& command) {
    try {
      // A --set may add the nodes that it names. Loading the scene then checks it.
      if (options.settings.empty())
        admin_command(split_words(command), {snapshot.cluster, calendar, when, Symbol("root")});
    } catch (const CommandError& error) {
      throw InputError({Symbol(option)}, error.what());
    }
    settings.push_back(event_setting(when, command));
    answers.changes.push_back(fmt::format("{}: {}", calendar.format(when, "%a %d %b %H:%M"), command));
  };
  if (!options.drain.empty()) {
    const std::string update = quoted_line(Words{"scontrol", "update", "NodeName=" + options.drain});
    add("--drain", at, update + " State=DRAIN Reason=what-if");
    if (const auto length = duration_option("--for", options.duration, {{}, live::longest_assumed}))
      add("--drain", at + *length, update + " State=RESUME");
  }
  for (const std::string& command : options.commands) add("--what-if", at, command);
  return settings;
}

}  // namespace

Answers answer_questions(const AttachOptions& options, const live::Report& report, live::Twin& twin) {
  Answers answers;
  std::optional<Scene> changed;
  if (options.has_change()) {
    changed = live::load_snapshot(report.snapshot(), changes_of(options, report.scene, answers));
    answers.cost = live::cost_of_change(report.scene, *changed, report.habits, report.effort);
    // Each starts with a setting that the person never wrote.
    for (std::string& refusal : answers.cost->refused_commands) {
      if (const std::size_t cause = refusal.rfind("Slurm refuses"); cause != std::string::npos) refusal.erase(0, cause);
    }
  }
  if (!options.sbatch) return answers;
  live::Request request{.user = options.user.empty() ? twin.name_of(Symbol(own_name(options))) : Symbol(options.user),
                        .runtime = duration_option("--runs", options.runs, {Seconds{1}, live::longest_assumed}),
                        .read_script = local_script};
  try {
    request.options = split_words(*options.sbatch);
  } catch (const CommandError& error) {
    throw InputError({Symbol("--sbatch")}, error.what());
  }
  if (!request.options.empty() && request.options.front() == "sbatch") request.options.erase(request.options.begin());
  answers.request = live::answer_request(request, changed ? *changed : report.scene, report.habits, report.effort);
  return answers;
}

std::optional<Seconds> duration_option(std::string_view option, const std::string& text, Interval allowed) {
  if (text.empty()) return std::nullopt;
  const auto duration = parse_duration(text);
  if (!duration || *duration < allowed.from || *duration > allowed.to) {
    throw InputError(
        {}, fmt::format("{} is '{}', but it should be a time with its unit, such as 90s or 2h, from {} to {}", option,
                        text, format_duration(allowed.from), format_duration(allowed.to)));
  }
  return duration;
}

}  // namespace twinrack::cli
