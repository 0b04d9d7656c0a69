// The commands that start something: sbatch, srun, salloc, and programs.
#include <algorithm>
#include <filesystem>

#include <boost/scope_exit.hpp>
#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/shell/refusals.hpp"
#include "model/commands/shell/terminal.hpp"
#include "model/formats/scene_jobs.hpp"
#include "model/formats/scene_output.hpp"
#include "model/formats/scene_shell.hpp"
#include "model/workload/dependency.hpp"

namespace twinrack {
namespace {

int exit_status_of(const JobRecord& job) {
  return job.exit_code != 0 || job.state <= JobState::Completed ? job.exit_code : 143;
}

}  // namespace

/// Without what Slurm sets anew for each job.
Environment Terminal::job_environment() const {
  Environment passed = environment();
  std::erase_if(passed, [](const auto& variable) {
    return variable.first.starts_with("SLURM") || variable.first == "CUDA_VISIBLE_DEVICES";
  });
  return passed;
}

std::optional<BatchScript> Terminal::find_script(const std::string& name) {
  if (name.empty()) return input_.empty() ? std::nullopt : std::optional(BatchScript{"sbatch", input_});
  const std::string file = std::filesystem::path(name).filename();
  const std::string own = name_in_home(name);
  const Home::Files found = files(own);
  if (takes_from_disk(name)) {
    if (found.contains(own) && !name.starts_with('/'))
      complain(fmt::format("note: this is the {} on your own disk, and not the scene's", name));
    return BatchScript{file, read_from_disk(name)};
  }
  if (!found.contains(own)) return std::nullopt;
  return BatchScript{file, found.at(own).is_program ? "\177ELF" : found.at(own).text};
}

TypedJob Terminal::prepare(const Words& words) {
  TypedJob job = typed_job(words, context(), setup_, job_environment(),
                           [&](const std::string& name) { return find_script(name); });
  Job& request = job.submission.job;
  request.id = {state().unused_id};
  // The scheduler takes an id that it does not know for a job that ended long ago, but this one is still to be given.
  const std::optional<Dependency> dependency = parse_dependency(request.dependency.str());
  if (request.refusal.empty() && dependency && std::ranges::any_of(dependency->conditions, [&](const auto& one) {
        return one.job.number >= request.id.number;
      })) {
    request.refusal = Symbol("Batch job submission failed: Job dependency problem: there is no such job yet");
  }
  return job;
}

/// Null if it was refused.
const JobRecord* Terminal::submit(const TypedJob& job, bool will_go_back) {
  const Job& request = job.submission.job;
  Symbol refusal = request.refusal;
  if (refusal.empty()) {
    constexpr std::size_t most_jobs = 100'000;
    if (jobs_submitted_ >= most_jobs) throw Overrun("twinrack stops here: this line has submitted 100,000 jobs");
    jobs_submitted_ += job.submission.job_count();
    record(typed_job_setting(job, request.on_login_node ? place().host : ""), will_go_back);
    const JobRecord* const accepted = state().find(request.id);
    for (const std::string& note : job.submission.notes) complain("note: " + note);
    if (accepted->state != JobState::Rejected) return accepted;
    refusal = accepted->reason;
  }
  const std::string command = job.script.typed.substr(0, job.script.typed.find(' '));
  for (const std::string& line : refusal_lines(command, refusal.str(), request.refusal.empty())) complain(line);
  if (job.script.name.empty()) return nullptr;
  for (const std::string& advice : hints_for_pasted(job.script.text, job.script.name)) complain(advice);
  return nullptr;
}

bool Terminal::prints_usage(const Words& words) {
  if (words.size() != 2 || (words[1] != "-h" && !is_one_of(words[1], "--help --usage"))) return false;
  print(fmt::format(
      "Usage: {} [OPTIONS] {}\n  -J NAME   -A ACCOUNT   -p PARTITION   -q QOS   -t HH:MM:SS   -C FEATURE\n"
      "  -N NODES   -n TASKS   -c CPUS_PER_TASK   --mem=4G   --mem-per-cpu=1G   --gres=gpu:1\n  {}   and others of "
      "Slurm 22.05\n",
      words.front(), words.front() == "sbatch" ? "SCRIPT" : "COMMAND",
      words.front() == "sbatch" ? "-o FILE   --array=1-10   -d afterok:JOBID   --wrap=COMMAND" : "--pty   --label"));
  return true;
}

int Terminal::submit_batch(const Words& words) {
  if (std::ranges::count(words, "--test-only") > 0) return test_only(words);
  if (prints_usage(words)) return 0;
  const TypedJob job = prepare(words);
  if (submit(job) == nullptr) {
    if (words.size() == 1 && input_.empty()) hint("name a script, or give a command with --wrap");
    return 1;
  }
  if (!job.script.name.empty() && job.script.text.find('\r') != std::string::npos &&
      job.script.text.find('\n') == std::string::npos)
    hint(fmt::format("with its old Mac line ends, the script is all one comment; `dos2unix {}` mends it",
                     job.script.name));
  const JobId id = job.submission.job.id;
  if (!job.option("quiet"))
    print(fmt::format("{}{}\n", job.option("parsable") ? "" : "Submitted batch job ", id.number));
  if (!job.option("wait") || !play(now(), {id.number})) return 0;
  return exit_status_of(*state().find(id));
}

/// Submits it, looks, and goes back.
int Terminal::test_only(const Words& words) {
  Words plain = words;
  std::erase(plain, "--test-only");
  const Seconds began = now();
  const std::size_t settings = reply_.settings.size();
  BOOST_SCOPE_EXIT_ALL(&) { stamp_.reset(); };
  stamp_ = began;
  const JobRecord* const job = submit(prepare(plain), true);
  if (job != nullptr && !job->started() && job->expected_start == never) {
    complain(fmt::format("sbatch: Job {} would be accepted, but backfill has no plan for it ({})", job->id.number,
                         job->reason.str()));
  } else if (job != nullptr) {
    complain(fmt::format("sbatch: Job {} to start at {} using {} processors on nodes {} in partition {}",
                         job->id.number, calendar_.format(std::min(job->start, job->expected_start)), job->tres.cpus,
                         (job->started() ? job->nodes : job->expected_nodes).str(), job->partition.str()));
  }
  const int status = job == nullptr ? 1 : 0;
  if (reply_.settings.size() == settings) return status;
  reply_.settings.pop_back();
  setting_times_.pop_back();
  scene_.settings.pop_back();
  lag_ -= now() - began;
  twin_.play({scene_, began});
  spend(usual_effort / 100);
  return status;
}

int Terminal::submit_attached(const Words& words) {
  if (prints_usage(words)) return 0;
  const std::string& command = words.front();
  TypedJob job = prepare(words);
  const Words operands = job.given.operands;
  const bool wants_shell = job.script.kind == Script::Kind::Allocation;
  Words typed = words;
  // A job cannot read the home, so it is handed the script.
  const bool names_shell = operands.size() == 2 && is_one_of(operands.front(), "bash sh");
  if (!wants_shell && (operands.size() == 1 || names_shell) && setup_->find_program(operands) == nullptr &&
      has_file(operands.back())) {
    typed.resize(words.size() - operands.size());
    typed.insert(typed.begin() + 1, "--job-name=" + name_in_home(operands.back()));
    typed.insert(typed.end(), {"bash", "-c", read_file(operands.back())});
    job = prepare(typed);
  }
  if (command == "srun" && place().job.number != 0 && job.submission.job.refusal.empty()) {
    if (!wants_shell) return type_into(place().job, typed);
    const JobRecord* const own = state().find(place().job);
    open_place({Place::Kind::Node, cluster_.nodes[own->shares.front().first_node].name, command, own->id}, own);
    return 0;
  }

  const JobRecord* granted = submit(job);
  if (granted == nullptr) return 1;
  const JobId id = granted->id;
  const bool has_to_wait = !granted->started();
  if (has_to_wait && command == "salloc") complain(fmt::format("salloc: Pending job allocation {}", id.number));
  if (has_to_wait) complain(fmt::format("{}: job {} queued and waiting for resources", command, id.number));
  if (!wants_shell && statement_->in_background) return follow(id, true);
  const Seconds began = now();
  if (!twin_.play({scene_, began, {id.number}}) || state().find(id)->state == JobState::Pending) {
    look_closely();
    const std::string reason = state().find(id)->reason.str();
    record(event_setting(next_second(), fmt::format("scancel {}", id.number)));
    return refuse(fmt::format("{}: Job allocation {} has been revoked", command, id.number),
                  fmt::format("it would have waited for ever ({}), so twinrack pressed Ctrl-C", reason));
  }
  absences_.push_back({{began, now()}, id, true});
  granted = state().find(id);
  if (!granted->started()) return refuse(fmt::format("{}: Job allocation {} has been revoked", command, id.number));
  if (has_to_wait)
    reply_.printed.push_back(
        {granted->start, fmt::format("{}: job {} has been allocated resources\n", command, id.number), true});
  if (!wants_shell) return follow(id, true);

  if (command == "salloc") {
    complain(
        fmt::format("salloc: Granted job allocation {}\nsalloc: Waiting for resource configuration\nsalloc: Nodes {} "
                    "are ready for job",
                    id.number, granted->nodes.str()));
  }
  const Place on_node{Place::Kind::Node, cluster_.nodes[granted->shares.front().first_node].name, command, id, true};
  open_place(command == "srun" ? on_node : Place{place().kind, place().host, command, id, true}, granted);
  if (command == "srun" || operands.empty() || starts_a_shell(operands)) return 0;
  const std::size_t depth = places_.size();
  const int status = run_words(operands);
  if (places_.size() == depth) close_place();
  return status;
}

int Terminal::run_program(const Words& words) {
  const bool starts_ranks = is_one_of(words.front(), "mpirun mpiexec");
  if (place().kind == Place::Kind::Node || (starts_ranks && place().job.number != 0))
    return type_into(place().job, words);
  const JobRecord* const job = submit(prepare(words));
  return job == nullptr ? 1 : follow(job->id, false);
}

int Terminal::type_into(JobId id, const Words& words) {
  const JobRecord* const job = state().find(id);
  if (job->is_batch || std::ranges::none_of(places_, [&](const Place& one) { return one.owns_job && one.job == id; })) {
    return refuse(
        fmt::format("twinrack: job {} is busy with its script, and nothing can be started beside it", to_string(id)),
        "`salloc` or `srun --pty bash` gives you nodes to work on");
  }
  const std::size_t shown = job->printed.size();
  Environment variables = job_environment();
  if (place().kind == Place::Kind::Node) variables["SLURMD_NODENAME"] = place().host;
  record(typed_line_setting(next_second(), id.number, quoted_line(words), variables));
  return follow(id, false, shown);
}

int Terminal::follow(JobId id, bool cancels, std::size_t shown) {
  Follower follower{id, out_, errors_, shown};
  if (statement_->in_background && (cancels || state().find(id)->on_login_node())) {
    follower.number = background_.empty() ? 1 : background_.back().number + 1;
    write({}, fmt::format("[{}] {}\n", follower.number, id.number));
    background_.push_back(std::move(follower));
    return 0;
  }
  const Seconds began = now();
  twin_.play({scene_, began, {id.number}});
  absences_.push_back({{began, now()}, id, cancels});
  relay(follower);
  const JobRecord& job = *state().find(id);
  const Seconds ended = job.is_over() ? job.end : job.printed.empty() ? now() : job.printed.back().at;
  if (now() - ended < Seconds{1}) lag_ += now() - ended;
  const int status = exit_status_of(job);
  relay_background();
  leave_ended_jobs();
  std::ranges::stable_sort(reply_.printed, {}, [](const Printed& line) { return line.at.value; });
  return status;
}

void Terminal::relay(Follower& follower) {
  const JobRecord& job = *state().find(follower.job);
  BOOST_SCOPE_EXIT_ALL(&) { stamp_.reset(); };
  for (; follower.shown < job.printed.size(); ++follower.shown) {
    const Printed& line = job.printed[follower.shown];
    stamp_ = line.at;
    if (line.file.empty() && (line.is_error ? job.error_file : job.output_file).empty())
      write(line.is_error ? follower.errors : follower.out, line.text);
  }
}

void Terminal::relay_background() {
  std::erase_if(background_, [&](const Follower& follower) { return state().find(follower.job) == nullptr; });
  for (Follower& follower : background_) relay(follower);
  std::erase_if(background_, [&](const Follower& follower) {
    const JobRecord& job = *state().find(follower.job);
    if (job.is_over()) {
      const std::string how = job.exit_code != 0                 ? fmt::format("Exit {}", job.exit_code)
                              : job.state == JobState::Completed ? "Done"
                                                                 : "Terminated";
      reply_.printed.push_back({job.end, fmt::format("[{}]+  {:<24}{}\n", follower.number, how, job.typed.str())});
    }
    return job.is_over();
  });
}

int Terminal::wait(const Words& /*words*/) {
  std::vector<std::int64_t> ids;
  for (const JobRecord& job : state().jobs) {
    if (job.user.str() == setup_->user && !job.is_over() && (ids.empty() || ids.back() != job.id.number))
      ids.push_back(job.id.number);
  }
  if (play(now(), ids)) return 0;
  return refuse("wait: one of your jobs would wait for ever, so no time has passed",
                "`squeue --me` gives its reason, and `scancel` ends it");
}

int Terminal::kill(const Words& words) {
  const auto found = std::ranges::find_if(background_, [&](const Follower& one) {
    return words.back() == fmt::format("%{}", one.number) || words.back() == to_string(one.job);
  });
  if (found == background_.end())
    return refuse(fmt::format("bash: kill: {}: no such job", words.back()), "a Slurm job is ended with `scancel ID`");
  record(state().find(found->job)->on_login_node()
             ? typed_line_setting(next_second(), found->job.number, typed_interrupt, {})
             : event_setting(next_second(), "scancel " + to_string(found->job)));
  return 0;
}

}  // namespace twinrack
