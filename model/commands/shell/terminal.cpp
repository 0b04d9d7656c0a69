#include "model/commands/shell/terminal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/queries/queries.hpp"
#include "model/commands/scripts/filters.hpp"
#include "model/commands/shell/refusals.hpp"
#include "model/commands/twin/twin_server.hpp"
#include "model/formats/scene_output.hpp"
#include "model/formats/scene_shell.hpp"
#include "model/work/kernels.hpp"

namespace twinrack {
namespace {

constexpr int interrupted_status = 130;

/// A cluster's tables grow with it, and so does what a line may do.
constexpr std::size_t effort_for_each_job_or_node = 3'000;

Seconds thread_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return {static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9};
}

Shell::Options with_defaults(Shell::Options options) {
  if (options.scene.scene.empty() && options.scene.workload.empty()) options.scene.scene = idle_scene;
  if (options.twinrack.empty())
    options.twinrack = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "bin/twinrack";
  return options;
}

}  // namespace

std::span<const Terminal::Command> Terminal::commands() {
  static constexpr auto all =
      std::to_array<Command>({{"sbatch", &Terminal::submit_batch},
                              {"srun salloc", &Terminal::submit_attached},
                              {"mpirun mpiexec", &Terminal::run_program},
                              {"squeue sinfo sprio sshare sacct seff sacctmgr", &Terminal::query},
                              {"scancel scontrol", &Terminal::control},
                              {"sudo", &Terminal::sudo},
                              {"wait", &Terminal::wait},
                              {"kill", &Terminal::kill},
                              {"ssh", &Terminal::ssh},
                              {"exit logout", &Terminal::exit},
                              {"top htop", &Terminal::top},
                              {"ls ll", &Terminal::list},
                              {"cat less more", &Terminal::show},
                              {filter_names, &Terminal::filter},

                              {"cp mv", &Terminal::copy},
                              {"rm", &Terminal::remove},
                              {"touch mkdir chmod", &Terminal::touch},
                              {"nano vi vim edit", &Terminal::edit},
                              {"dos2unix", &Terminal::dos2unix},
                              {"quota", &Terminal::quota},
                              {"help man", &Terminal::help},
                              {"watch", &Terminal::watch},
                              {"clear", &Terminal::clear}});
  return all;
}

Terminal::Terminal(Shell::Options options)
    : Interpreter(nullptr, {}), options_(with_defaults(std::move(options))), twin_(options_.twinrack) {
  reset();
}

void Terminal::take_site(const Scene& scene) {
  cluster_ = scene.cluster;
  calendar_ = scene.workload.calendar;
  setup_ = scene.shell;
  earliest_ = scene.now;
}

void Terminal::reset() {
  // The files may have changed.
  if (setup_) twin_.replace_worker();
  const Scene scene = load_scene_for_terminal(read_scene_source(scene_ = options_.scene));
  take_site(scene);
  twin_.gives_up = false;
  twin_.play({.scene = scene_, .until = earliest_, .wants_details = true});
  home_ = {};
  // A saved session has its scripts in its jobs.
  for (const Job& job : scene.workload.jobs) {
    const Script* const script = job.program < 0 ? nullptr : scene.workload.programs[job.program].script.get();
    if (script != nullptr && job.user.str() == setup_->user && !script->name.empty() &&
        script->name.find('/') == std::string::npos)
      write_file(script->name, script->text);
  }
  log_in();
}

void Terminal::log_in() {
  places_.clear();
  background_.clear();
  unfinished_.clear();
  is_over_ = false;
  open_place(setup_->starts_outside ? Place{Place::Kind::Laptop, "laptop", "ssh"}
                                    : Place{Place::Kind::Login, cluster_.login.name, "ssh"});
}

void Terminal::reread() {
  take_site(load_scene_for_terminal(read_scene_source(scene_)));
  twin_.replace_worker();
  twin_.gives_up = false;
  twin_.play({.scene = scene_, .until = std::max(earliest_, now()), .wants_details = true});
}

void Terminal::change_scene(SceneOptions scene, Seconds moment) {
  scene = with_defaults({std::move(scene)}).scene;
  if (!only_adds(scene_, scene) && !only_adds(scene, scene_))
    take_site(load_scene_for_terminal(read_scene_source(scene)));
  moment = std::max(earliest_, Seconds{std::floor(moment.value)});
  twin_.gives_up = false;
  twin_.play({.scene = scene, .until = moment, .wants_details = true});
  scene_ = std::move(scene);
  setting_times_.clear();
  absences_.clear();
}

std::optional<std::vector<Statement>> Terminal::complete_statements(std::string line) {
  constexpr std::size_t quickly_parsed = 4'096;
  std::erase(line, '\0');
  std::string text = std::move(std::exchange(unfinished_, {}).append(line += '\n'));
  if (text.size() > Shell::longest_input) throw CommandError("twinrack's shell reads at most 1 MB at a time");
  std::optional<std::vector<Statement>> statements;
  // To parse a long command anew after each of its lines would take quadratic time.
  if (text.size() == line.size() || text.size() < quickly_parsed || line.find(awaited_) != std::string::npos) {
    spend(text.size());
    statements = parse_statements(text, &awaited_);
  }
  if (!statements) unfinished_ = std::move(text);
  return statements;
}

Reply Terminal::enter(std::string_view line) {
  reply_ = {};
  setting_times_.clear();
  absences_.clear();
  twin_.gives_up = false;
  twin_.take_effort();
  statements_ = jobs_submitted_ = 0;
  // What variables hold counts, so that they cannot grow from line to line.
  if (unfinished_.empty()) effort_ = std::min(size_of_variables(), usual_effort - usual_effort / 100);
  const auto or_refuse = [&](const auto& act) {
    try {
      act();
    } catch (const CommandError& error) {
      const std::string_view cause = error.what();
      status_ = 2 * refuse(fmt::format("bash: {}", cause.starts_with("line 1: ") ? cause.substr(8) : cause));
    } catch (const Overrun& error) {
      status_ = refuse(error.what());
    } catch (const Twin::Unanswered& error) {
      complain(fmt::format("twinrack: {}; the clock stays at {}", error.what(), calendar_.format(now())));
      status_ = twin_.gives_up ? interrupted_status : 1;
    }
  };
  or_refuse([&] {
    relay_background();
    leave_ended_jobs();
    const auto statements = complete_statements(std::string(line.substr(0, Shell::longest_input)));
    if (!statements) return;
    exited_ = is_over_;
    run(*statements);
    relay_background();
  });
  if (!unfinished_.empty()) return std::move(reply_);
  if (!twin_.gives_up) or_refuse([&] { look_closely(); });
  for (const std::string& advice : status_ == 0 ? Words() : hints_for_pasted(line, "")) complain(advice);
  reply_.status = status_;
  return std::move(reply_);
}

Reply Terminal::interrupt(Seconds moment) {
  reply_ = {};
  unfinished_.clear();
  moment = std::min(now(), Seconds{std::floor(moment.value)});
  for (; !setting_times_.empty() && setting_times_.back() > moment; setting_times_.pop_back())
    scene_.settings.pop_back();
  if (moment < now()) home_.forget_after(moment);
  effort_ = 0;
  twin_.gives_up = false;
  twin_.play({scene_, moment});
  for (const Absence& absence : std::exchange(absences_, {})) {
    const JobRecord* const job = state().find(absence.job);
    if (!absence.when.contains(moment) || job == nullptr || job->is_over()) continue;
    record(absence.cancels ? event_setting(next_second(), "scancel " + to_string(absence.job))
                           : typed_line_setting(next_second(), absence.job.number, typed_interrupt, {}));
    break;
  }
  leave_ended_jobs();
  look_closely();
  reply_.printed.clear();
  reply_.status = status_ = interrupted_status;
  return std::move(reply_);
}

int Terminal::run_other(const Words& words) {
  const std::string& name = words.front();
  const auto command = std::ranges::find_if(
      commands(), [&](const Command& one) { return std::ranges::count(split(one.names, " "), name) > 0; });
  if (place().kind == Place::Kind::Laptop && !is_one_of(name, "ssh exit logout help clear")) {
    refuse(fmt::format("bash: {}: command not found", name),
           fmt::format("this is your own computer; log in with `ssh {}`", cluster_.name));
    return 127;
  }
  const bool is_program =
      setup_->find_program(words) != nullptr ||
      (!is_filter(words, *statement_) && std::ranges::count(kernels(), name_in_home(name), &KernelInfo::name) > 0);
  if (words.size() == 2 && is_one_of(name, "sbatch srun salloc squeue sinfo sprio sshare sacct scancel scontrol") &&
      (words[1] == "--version" || words[1] == "-V")) {
    print(fmt::format("slurm {}, as simulated by twinrack\n", slurm_version));
    return 0;
  }
  if (is_program || command != commands().end()) {
    try {
      const int status = is_program ? run_program(words) : (this->*command->run)(words);
      exited_ |= is_over_;
      return status;
    } catch (const CommandError& error) {
      return refuse(fmt::format("{}: {}", name, error.what()));
    }
  }
  if (name.find('/') != std::string::npos) return run_text(read_file(name), std::span(words).subspan(1));
  return not_found(name);
}

void Terminal::deliver(Printed printed) {
  if (printed.file.empty()) return reply_.printed.push_back(std::move(printed));
  home_.write(std::move(printed));
}

void Terminal::check_pace() {
  if (twin_.gives_up) throw Twin::Unanswered("interrupted");
  most_effort_ = usual_effort + effort_for_each_job_or_node * (state().jobs.size() + cluster_.nodes.size());
  spend(twin_.take_effort());
  // Effort misses what a command does without printing. Unlike a job's, a line's end may depend on the machine.
  constexpr std::size_t never_stopped = 8;
  constexpr Seconds usual_time{0.7};
  if (++statements_ == 1) busy_since_ = thread_time();
  if (statements_ > never_stopped &&
      thread_time() - busy_since_ > usual_time * (static_cast<double>(most_effort_) / usual_effort))
    throw Overrun("twinrack stops here: this line takes too long");
}

void Terminal::look_closely() {
  if (!twin_.has_details()) twin_.play({.scene = scene_, .until = now(), .wants_details = true});
}

Seconds Terminal::next_second() const { return {std::floor(now().value) + 1}; }

bool Terminal::play(Seconds until, std::vector<std::int64_t> awaited) {
  const bool is_done = twin_.play({scene_, until, std::move(awaited)});
  relay_background();
  leave_ended_jobs();
  return is_done;
}

void Terminal::record(const std::string& setting, bool will_go_back) {
  // Each is an argument of the window's worker, which Linux limits to 128 kB.
  constexpr std::size_t longest_setting = 100'000;
  if (setting.size() > longest_setting) throw CommandError("twinrack takes a script and its variables of up to 100 kB");
  const Seconds at = next_second();
  const Seconds lag = at - now();
  TwinRequest request{.scene = scene_, .until = at, .wants_details = will_go_back, .will_go_back = will_go_back};
  request.scene.settings.push_back(setting);
  try {
    twin_.play(std::move(request));
  } catch (const InputError& error) {
    const std::string_view cause = error.what();
    throw CommandError(
        std::string(cause.substr(cause.starts_with("--set " + setting + ": ") ? setting.size() + 8 : 0)));
  }
  lag_ += lag;
  busy_since_ = thread_time();
  scene_.settings.push_back(setting);
  reply_.settings.push_back(setting);
  setting_times_.push_back(at);
}

int Terminal::refuse(std::string_view message, std::string_view advice) {
  complain(message);
  if (!advice.empty()) hint(advice);
  return 1;
}

}  // namespace twinrack
