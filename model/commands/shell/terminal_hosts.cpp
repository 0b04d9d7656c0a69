// Where the terminal is: ssh, and the shells of allocations.
#include <algorithm>

#include <fmt/format.h>

#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/commands/scripts/performance.hpp"
#include "model/commands/shell/terminal.hpp"
#include "model/formats/scene_shell.hpp"

namespace twinrack {
namespace {

const Share* share_on(const JobRecord& job, std::optional<NodeId> node) {
  const auto share = std::ranges::find_if(
      job.shares, [&](const Share& one) { return node >= one.first_node && node < one.first_node + one.node_count; });
  return job.holds_nodes() && share != job.shares.end() ? &*share : nullptr;
}

}  // namespace

Interpreter::Host Terminal::host() const {
  const std::string& name = place().host;
  if (place().kind != Place::Kind::Node) return {name, cluster_.login_at(cluster_.find_login(name).value_or(0)).cores};
  const JobRecord* const job = state().find(place().job);
  const Share* const share = job == nullptr ? nullptr : share_on(*job, cluster_.find_node(name));
  return {name, share == nullptr ? 1 : share->cpus, false};
}

void Terminal::open_place(Place place, const JobRecord* job) {
  constexpr std::size_t most_places = 32;
  if (places_.size() == most_places) throw Overrun("twinrack stops here: too many shells are open inside each other");
  spend(size_of_variables());
  place.outer = variables_;
  if (place.opened_by == "ssh") variables_.clear();
  export_all({{"USER", setup_->user}, {"HOME", "/home/" + setup_->user}});
  if (job != nullptr) export_all(Allocation{cluster_, *job, job->asked, job->shares}.variables());
  places_.push_back(std::move(place));
}

void Terminal::close_place() {
  const Place left = std::move(places_.back());
  places_.pop_back();
  variables_ = left.outer;
  if (left.opened_by == "ssh") complain(fmt::format("Connection to {} closed.", left.host));
  const JobRecord* const job = left.owns_job ? state().find(left.job) : nullptr;
  if (job == nullptr) return;
  if (job->holds_nodes()) {
    if (left.opened_by == "salloc") complain(fmt::format("salloc: Relinquishing job allocation {}", left.job.number));
    record(typed_line_setting(next_second(), left.job.number, "exit 0", {}));
  } else if (job->is_over()) {
    reply_.printed.push_back(
        {job->end,
         left.opened_by == "srun" ? "srun: Job step aborted: Waiting up to 32 seconds for job step to finish.\n"
         : job->state == JobState::Timeout
             ? fmt::format("salloc: Job {} has exceeded its time limit and its allocation has been revoked.\n",
                           left.job.number)
             : fmt::format("salloc: Job allocation {} has been revoked.\n", left.job.number),
         true});
  }
}

void Terminal::leave_ended_jobs() {
  const auto is_gone = [&](const Place& one) {
    const JobRecord* const job = state().find(one.job);
    return job == nullptr || !job->holds_nodes() ||
           (one.kind == Place::Kind::Node && one.opened_by != "salloc" &&
            share_on(*job, cluster_.find_node(one.host)) == nullptr);
  };
  while (std::ranges::any_of(places_, [&](const Place& one) { return one.job.number != 0 && is_gone(one); }))
    close_place();
}

int Terminal::exit(const Words& words) {
  if (scripts_open_ > 0) {
    exited_ = true;
  } else if (places_.size() == 1) {
    is_over_ = true;
  } else {
    close_place();
  }
  return exit_status(words, 0);
}

int Terminal::ssh(const Words& words) {
  auto target = words.begin() + 1;
  while (target < words.end() && target->starts_with('-'))
    target += is_one_of(*target, "-l -p -i -o -J") && target + 1 < words.end() ? 2 : 1;
  if (target == words.end()) return refuse("usage: ssh HOST [COMMAND]");
  const std::string address = target->substr(target->find('@') + 1);
  const std::string name = address.substr(0, address.find('.'));
  const auto fail = [&](const std::string& message, const std::string& advice) {
    refuse(message, advice);
    return 255;
  };
  const std::optional<NodeId> node = place().kind == Place::Kind::Laptop ? std::nullopt : cluster_.find_node(name);
  if (cluster_.find_login(name) || equal_ignoring_case(name, cluster_.name) || name == "login") {
    open_place({Place::Kind::Login, cluster_.find_login(name) ? name : cluster_.login.name, "ssh"});
  } else if (!node) {
    return fail(fmt::format("ssh: Could not resolve hostname {}: Name or service not known", address),
                place().kind == Place::Kind::Laptop
                    ? fmt::format("from outside, only the login node can be reached: ssh {}", cluster_.name)
                    : "`sinfo -N` lists the nodes");
  } else {
    const auto job = std::find_if(state().jobs.rbegin(), state().jobs.rend(), [&](const JobRecord& one) {
      return one.user.str() == setup_->user && share_on(one, node) != nullptr;
    });
    if (job == state().jobs.rend()) {
      return fail(
          fmt::format(
              "Access denied by pam_slurm_adopt: you have no active jobs on this node\nConnection closed by {} port 22",
              name),
          "ssh reaches a compute node only while a job of yours runs there");
    }
    open_place({Place::Kind::Node, name, "ssh", job->id});
  }
  if (target + 1 == words.end()) return 0;
  places_.back().opened_by.clear();
  const std::size_t depth = places_.size();
  const int status = run_text(fmt::to_string(fmt::join(target + 1, words.end(), " ")));
  if (places_.size() == depth) close_place();
  return status;
}

int Terminal::top(const Words& /*words*/) {
  look_closely();
  const bool on_node = place().kind == Place::Kind::Node;
  const std::optional<NodeId> node = cluster_.find_node(place().host);
  std::string rows;
  int running = 0;
  for (const JobRecord& job : state().jobs) {
    const std::string& login = job.asked.required_nodes.empty() ? cluster_.login.name : job.asked.required_nodes.str();
    if (on_node ? share_on(job, node) == nullptr : !job.on_login_node() || job.is_over() || login != place().host)
      continue;
    rows += fmt::format("{:>8} {:<10} {:>11} {}\n", to_string(job.id), job.user.str(),
                        format_slurm_duration(job.elapsed), job.name.str());
    ++running;
  }
  print(fmt::format("top - {} on {}: {}, {} running\n{:>8} USER       {:>11} COMMAND\n{}",
                    calendar_.format(now(), "%T"), place().host,
                    counted(on_node ? cluster_.group_of(*node).cpus() : host().cpus, "CPU"),
                    counted(running, on_node ? "job" : "program"), on_node ? "JOBID" : "PID", "ELAPSED", rows));
  return 0;
}

}  // namespace twinrack
