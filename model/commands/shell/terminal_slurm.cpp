// Slurm's commands that look, and those that change jobs and nodes.
#include <algorithm>
#include <map>
#include <set>

#include <boost/scope_exit.hpp>
#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/admin_command.hpp"
#include "model/commands/command_values.hpp"
#include "model/commands/queries/queries.hpp"
#include "model/commands/shell/terminal.hpp"
#include "model/formats/scene_output.hpp"

namespace twinrack {

int Terminal::query(const Words& words) {
  static const std::map<std::string, std::string (*)(const Query&)> answers{
      {"squeue", squeue}, {"sinfo", sinfo}, {"sprio", sprio},       {"sshare", sshare},
      {"sacct", sacct},   {"seff", seff},   {"sacctmgr", sacctmgr}, {"scontrol", scontrol_show}};
  look_closely();
  std::string text;
  try {
    text = answers.at(words.front())({cluster_, calendar_, state(), Symbol(is_root_ ? "root" : setup_->user),
                                      words.front(), std::span(words).subspan(1), most_effort_});
  } catch (const std::runtime_error& error) {
    return refuse(error.what());
  }
  print(text);
  return 0;
}

int Terminal::sudo(const Words& words) {
  if (words.size() < 2 || !is_one_of(words[1], "scontrol scancel sacct"))
    return refuse("sudo: in twinrack, only scontrol, scancel and sacct can be run as the admin");
  is_root_ = true;
  BOOST_SCOPE_EXIT_ALL(&) { is_root_ = false; };
  return run_words({words.begin() + 1, words.end()});
}

/// What Slurm lets a user do without being the admin.
bool Terminal::may_change(const Action& action) {
  using Verb = ChangeJobs::Verb;
  const ChangeJobs* const change = std::get_if<ChangeJobs>(&action);
  if (change == nullptr || change->verb == Verb::Suspend || change->verb == Verb::Resume || change->priority ||
      change->nice.value_or(0) < 0)
    return false;
  const JobFilter& filter = change->jobs;
  const Symbol user(setup_->user);
  if (!filter.user.empty() && filter.user != user) return false;
  // scancel's filters are narrowed to the user's own jobs.
  if (change->verb == Verb::Cancel && filter.ids.empty()) return true;
  look_closely();
  std::set<std::int64_t> numbers;
  for (const JobId id : filter.ids) numbers.insert(id.number);
  return std::ranges::none_of(state().jobs, [&](const JobRecord& job) {
    const bool is_named = filter.ids.empty() ? job.name == filter.name : numbers.contains(job.id.number);
    const bool gets_longer =
        change->time_limit &&
        (change->time_limit_sign > 0 || (change->time_limit_sign == 0 && *change->time_limit > job.time_limit));
    return is_named && !job.is_over() &&
           (job.user != user || gets_longer || (change->verb == Verb::Release && job.reason.str() == "JobHeldAdmin"));
  });
}

int Terminal::control(const Words& words) {
  const std::string& command = words.front();
  const bool cancels = command == "scancel";
  Words event = words;
  const auto verb =
      std::find_if(event.begin() + 1, event.end(), [](const std::string& word) { return !word.starts_with('-'); });
  if (!cancels && verb != event.end() && abbreviates(*verb, "show", 3)) return query(words);
  if (!cancels && verb != event.end() && !is_root_ && equal_ignoring_case(*verb, "hold")) *verb = "uhold";
  CommandEffect effect;
  try {
    effect = admin_command(event, context());
  } catch (const CommandError& error) {
    return refuse(fmt::format("{}: error: {}", command, error.what()));
  }
  for (const std::string& note : effect.notes) complain("note: " + note);

  for (const Action& action : effect.actions) {
    const ChangeJobs* const change = std::get_if<ChangeJobs>(&action);
    const std::vector<JobId> ids = change == nullptr ? std::vector<JobId>() : change->jobs.ids;
    const auto fail_for = [&](std::string_view cause, JobId id) {
      return cancels ? fmt::format("scancel: error: Kill job error on job id {}: {}", to_string(id), cause)
                     : fmt::format("{} for job {}", cause, to_string(id));
    };
    for (const JobId id : ids) {
      const JobRecord* const job = state().find(id);
      if (job == nullptr || job->on_login_node() || job->state == JobState::Rejected)
        return refuse(fail_for("Invalid job id specified", id));
    }
    if (is_root_ || may_change(action)) continue;
    return refuse(!ids.empty() ? fail_for("Access/permission denied", ids.front())
                  : cancels    ? "scancel: error: Access/permission denied"
                               : "slurm_update error: Invalid user id",
                  "only the admin may do this; in twinrack, put `sudo` in front to be the admin");
  }
  if (effect.actions.empty()) return 0;
  // An event is root's command.
  if (cancels && (std::erase(event, "--me") > 0 || !is_root_))
    event.insert(event.begin() + 1, "--user=" + setup_->user);

  const std::size_t refused = state().refused_commands.size();
  record(event_setting(next_second(), quoted_line(event)));
  leave_ended_jobs();
  // scancel is silent about a job that is already over.
  if (cancels || state().refused_commands.size() == refused) return 0;
  constexpr std::string_view lead = "Slurm refuses this command: ";
  const std::string& cause = state().refused_commands.back();
  return refuse("scontrol: error: " + cause.substr(cause.rfind(lead) + lead.size()));
}

}  // namespace twinrack
