#include "model/commands/shell/terminal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/sbatch_options.hpp"
#include "model/commands/scripts/filters.hpp"
#include "model/commands/shell/refusals.hpp"
#include "model/commands/twin/twin_server.hpp"
#include "model/formats/scene_output.hpp"
#include "model/formats/scene_shell.hpp"
#include "model/work/kernels.hpp"

namespace twinrack {
namespace {

constexpr std::size_t longest_input = 1 << 20;

Shell::Options with_defaults(Shell::Options options) {
  if (options.scene.scene.empty() && options.scene.workload.empty()) options.scene.scene = idle_scene;
  if (options.twinrack.empty())
    options.twinrack = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "bin/twinrack";
  return options;
}

}  // namespace

struct Terminal::Command {
  std::string_view names;
  int (Terminal::*run)(const Words&);
};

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
                              {"sed", &Terminal::sed},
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
  const Scene scene = load_scene_for_terminal(read_scene_source(scene_ = options_.scene));
  take_site(scene);
  twin_.play({scene_, earliest_});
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
  twin_.play({scene_, std::max(earliest_, now())});
}

void Terminal::change_scene(SceneOptions scene, Seconds moment) {
  scene = with_defaults({std::move(scene)}).scene;
  if (!only_adds(scene_, scene) && !only_adds(scene, scene_))
    take_site(load_scene_for_terminal(read_scene_source(scene)));
  twin_.play({scene, std::max(earliest_, Seconds{std::floor(moment.value)})});
  scene_ = std::move(scene);
  setting_times_.clear();
  absences_.clear();
}

Reply Terminal::enter(std::string_view line) {
  reply_ = {};
  setting_times_.clear();
  absences_.clear();
  effort_ = 0;
  const std::string text = std::exchange(unfinished_, {}).append(line) + '\n';
  try {
    relay_background();
    leave_ended_jobs();
    if (text.size() > longest_input) throw CommandError("twinrack's shell reads at most 1 MB at a time");
    const auto statements = parse_statements(text);
    if (!statements) {
      unfinished_ = text;
      return std::move(reply_);
    }
    exited_ = is_over_;
    run(*statements);
    relay_background();
  } catch (const CommandError& error) {
    const std::string_view cause = error.what();
    status_ = 2;
    refuse(fmt::format("bash: {}", cause.starts_with("line 1: ") ? cause.substr(8) : cause));
  } catch (const Overrun& error) {
    status_ = refuse(error.what());
  }
  for (const std::string& advice : status_ == 0 ? Words() : hints_for_pasted(text, "")) complain(advice);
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
  twin_.play({scene_, moment});
  for (const Absence& absence : std::exchange(absences_, {})) {
    const JobRecord* const job = state().find(absence.job);
    if (!absence.when.contains(moment) || job == nullptr || job->is_over()) continue;
    record(absence.cancels ? event_setting(next_second(), "scancel " + to_string(absence.job))
                           : typed_line_setting(next_second(), absence.job.number, typed_interrupt, {}));
    break;
  }
  leave_ended_jobs();
  reply_.printed.clear();
  reply_.status = status_ = 130;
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
    print("slurm 22.05.8, as simulated by twinrack\n");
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
  const std::vector<std::string> known = completions(name.substr(0, 1));
  // Short names are all near each other.
  const std::string nearest = name.size() < 4 || known.empty()
                                  ? ""
                                  : suggestion(name, std::vector<std::string_view>(known.begin(), known.end()));
  refuse(fmt::format("bash: {}: command not found", name),
         !matching_files(name).empty()         ? fmt::format("a script goes to Slurm with `sbatch {}`", name)
         : name == "$"                         ? "the $ in a guide stands for the prompt; type what follows it"
         : nearest.starts_with("did you mean") ? nearest
                                               : "twinrack's terminal executes nothing; `help` lists what it knows");
  return 127;
}

void Terminal::deliver(Printed printed) {
  if (printed.file.empty()) return reply_.printed.push_back(std::move(printed));
  home_.write(std::move(printed));
}

void Terminal::ran(const Words& words, int status) { reply_.commands.push_back({words, place().host, status}); }

Seconds Terminal::next_second() const { return {std::floor(now().value) + 1}; }

bool Terminal::play(Seconds until, std::vector<std::int64_t> awaited) {
  const bool is_done = twin_.play({scene_, until, std::move(awaited)});
  relay_background();
  leave_ended_jobs();
  return is_done;
}

void Terminal::record(const std::string& setting) {
  // Each is an argument of the window's worker, which Linux limits to 128 kB.
  constexpr std::size_t longest_setting = 100'000;
  if (setting.size() > longest_setting) throw CommandError("twinrack takes a script and its variables of up to 100 kB");
  const Seconds at = next_second();
  lag_ += at - now();
  scene_.settings.push_back(setting);
  try {
    twin_.play({scene_, at});
  } catch (const InputError& error) {
    scene_.settings.pop_back();
    const std::string_view cause = error.what();
    throw CommandError(
        std::string(cause.substr(cause.starts_with("--set " + setting + ": ") ? setting.size() + 8 : 0)));
  }
  reply_.settings.push_back(setting);
  setting_times_.push_back(at);
}

int Terminal::refuse(std::string_view message, std::string_view advice) {
  complain(message);
  if (!advice.empty()) hint(advice);
  return 1;
}

std::vector<std::string> Terminal::completions(std::string_view line) const {
  const std::string_view start = last_word(line);
  line.remove_suffix(start.size());
  const std::vector<std::string_view> before = split(line.substr(line.find_last_of(";|&") + 1), " ");
  std::set<std::string> found;
  const auto offer = [&](std::string_view word) {
    if (word.starts_with(start)) found.emplace(word);
  };
  const auto after = [&](std::string_view words) { return !before.empty() && is_one_of(before.back(), words); };
  if (start.starts_with('-')) {
    const bool submits = !before.empty() && is_one_of(before.front(), "sbatch srun salloc");
    for (const OptionSpec& spec : submits ? sbatch_option_specs() : std::span<const OptionSpec>())
      offer(fmt::format("--{}", spec.name));
  } else if ((before.empty() || after("time sudo")) && !start.starts_with("./")) {
    for (const Command& command : commands()) std::ranges::for_each(split(command.names, " "), offer);
    std::ranges::for_each(builtin_names(), offer);
    for (const InstalledProgram& program : setup_->programs) offer(program.name.front());
  } else if (after("module scontrol")) {
    std::ranges::for_each(
        split(after("module") ? "avail list load purge spider swap unload" : "hold release requeue show update", " "),
        offer);
  } else if (!before.empty() && is_one_of(before.front(), "module ml")) {
    for (const Module& module : setup_->modules) offer(module.name);
  } else if (after("show")) {
    std::ranges::for_each(split("config job node partition reservation", " "), offer);
  } else if (after("-p --partition")) {
    for (const Partition& partition : cluster_.partitions) offer(partition.name.str());
  } else if (after("ssh")) {
    for (int login = 0; login <= std::ssize(cluster_.other_logins); ++login) offer(cluster_.login_at(login).name);
    for (const Node& node : cluster_.nodes) offer(node.name);
  } else if (after("scancel seff job -j hold release")) {
    for (const JobRecord& job : state().jobs) {
      if (job.user.str() == setup_->user && !job.on_login_node()) offer(std::to_string(job.id.number));
    }
  } else {
    for (const auto& [name, file] : home_.files(*setup_, state())) offer(start.starts_with("./") ? "./" + name : name);
  }
  return {found.begin(), found.end()};
}

int Terminal::help(const Words& /*words*/) {
  print(R"(This terminal is simulated: nothing that you type is executed.
Start jobs      sbatch SCRIPT, sbatch --wrap COMMAND, srun COMMAND, srun --pty bash, salloc
Watch them      squeue, squeue --start, sinfo, sprio, sshare, scontrol show job ID
Afterwards      cat slurm-ID.out, sacct, seff ID
Change them     scancel ID, scontrol hold|release|update; as the admin, sudo scontrol ...
Let time pass   sleep 10m, or wait: until all your jobs are over
Software        module avail, module load NAME, ml
Files           ls, cat, nano FILE, cat > FILE <<EOF, cp, mv, rm, grep, sed -i, dos2unix, quota
Hosts           ssh NODE, hostname, top, exit
)");
  return 0;
}

int Terminal::watch(const Words& words) {
  std::string line;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    if (!line.empty() || (!word->starts_with('-') && !to_number<double>(*word))) line += *word + ' ';
  }
  if (line.empty()) return refuse("watch: name a command");
  const int status = run_text(line);
  hint("the clock stands still, so `watch` looks once; `sleep 60` or `wait` lets time pass");
  return status;
}

int Terminal::clear(const Words& /*words*/) {
  reply_.printed.clear();
  reply_.clears = true;
  return 0;
}

}  // namespace twinrack
