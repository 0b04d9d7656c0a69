// The only file that includes CLI11, which is slow to compile.
#include <algorithm>
#include <limits>
#include <memory>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "app/cli/attach/attach_command.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/study/study_commands.hpp"
#include "app/cli/terminal.hpp"
#include "model/base/text.hpp"
#include "model/formats/option_values.hpp"

namespace twinrack::cli {
namespace {

/// An empty name, as from a shell variable that is not set, would quietly mean the default.
std::string refuse_empty(const std::string& name) { return name.empty() ? "the name is empty" : ""; }

void add_columns(CLI::App& command, std::vector<std::string>& columns) {
  command.add_option("--columns", columns, "The columns of a sacct file with no header")
      ->option_text("A,B,...")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_json(CLI::App& command, bool& json) { command.add_flag("--json", json, "Print the result as JSON"); }

void add_scene_options(CLI::App& command, SceneOptions& scene, const char* operand = "SCENE",
                       const char* purpose = "A scene file, a run folder or a bundled name") {
  command.add_option(operand, scene.scene, purpose)->option_text(" ")->check(refuse_empty);
  command
      .add_option("--platform", scene.platform, "A bundled name, a platform YAML, a slurm.conf or scontrol listings")
      ->option_text("P")
      ->check(refuse_empty);
  command.add_option("--workload", scene.workload, "A job log: sacct output or SWF, gzipped or not")
      ->option_text("LOG")
      ->check(refuse_empty);
  add_columns(command, scene.columns);
  command.add_option("--accounts", scene.accounts, "Accounts and QOS from sacctmgr; may be repeated")
      ->option_text("FILE")
      ->allow_extra_args(false);
  command
      .add_option_function<std::string>(
          "--policy", [&scene](const std::string& name) { scene.policy = parse_policy(name); },
          "slurm (the default), fcfs, easy or conservative")
      ->option_text("NAME");
  command.add_option("--set", scene.settings, "Change a value of the platform or scene; may be repeated")
      ->option_text("KEY=VALUE")
      ->allow_extra_args(false);
  command
      .add_option_function<std::string>(
          "--seed", [&scene](const std::string& text) { scene.seed = parse_seed(text); },
          "The seed of a generated workload")
      ->option_text("N");
}

/// A command with the options that it fills in, which live as long as it does.
template <class Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& app, const char* name, const char* purpose,
                                           void (*carry_out)(const Options&)) {
  const auto options = std::make_shared<Options>();
  return {*app.add_subcommand(name, purpose)->callback([options, carry_out] { carry_out(*options); }), *options};
}

void add_run_options(CLI::App& command, RunOptions& options) {
  add_scene_options(command, options.scene);
  command.add_option("--out", options.out, "Save the run in this folder")->option_text("DIR");
  add_json(command, options.json);
}

void add_run(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "run", "Simulate a scene or a job log and summarise it", run_command);
  add_run_options(command, options);
  command.footer(R"(Examples:
  twinrack run                                     a generated week on Phoebe
  twinrack run --set nodes.n.count=24 --out more   the same with four more nodes, saved
  twinrack run --platform slurm.conf --workload march.sacct
  twinrack run --workload kth.swf --policy easy    on the machine that its header describes)");
}

void add_inspect(CLI::App& app) {
  const auto [command, options] = add_command(app, "inspect", "Show what is understood of a file", inspect_command);
  command.add_option("FILE", options.file, "A platform, a Slurm file, a job log, a scene, a run or a bundled name")
      ->option_text(" ")
      ->check(refuse_empty)
      ->required();
  add_columns(command, options.columns);
  add_json(command, options.json);
  command.footer(R"(Examples:
  twinrack inspect /etc/slurm/slurm.conf
  twinrack inspect march.sacct --columns JobID,User,Submit,Start,End,NCPUS,Timelimit,State)");
}

void add_explain(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "explain", "Say why a job of a saved run waited, and what its runtime went on", explain_command);
  command.add_option("RUN", options.run, "A folder written by `twinrack run --out`")->option_text(" ")->required();
  command.add_option("JOB", options.job, "An id such as 12 or 12_3, or a name")->option_text(" ")->required();
  add_json(command, options.json);
  command.footer("Example:\n  twinrack run backfill --out demo\n  twinrack explain demo padded");
}

void add_validate(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "validate", "Replay a job log and compare with what it recorded", validate_command);
  add_run_options(command, options);
  command.footer("Example:\n  twinrack validate --platform slurm.conf --workload march.sacct");
}

void add_report(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "report", "Write a run, a comparison, a sweep or a plan as one HTML page", report_command);
  add_scene_options(command, options.source, "RUN",
                    "A run folder, a scene, or the folder of a comparison, sweep or plan");
  command.add_option("--out", options.out, "The page")->option_text("FILE.html")->check(refuse_empty)->required();
  command.add_flag("--anonymise,--anonymize", options.anonymise, "Replace the names of users, accounts and jobs");
  command.add_option("--title", options.title, "In place of the scene's or the study's")->option_text("TEXT");
  command.add_option("--price", options.price, "Of a kWh; by default the plan's, or an example")->option_text("N");
  command.add_option("--currency", options.currency, "Of that price; EUR by default")->option_text("NAME");
  command.add_option("--co2", options.co2, "Grams for a kWh; an example by default")->option_text("N");
  command.add_option("--pue", options.pue, "The site's power over the nodes'; the plan's, or 1")->option_text("N");
  add_json(command, options.json);
  command.footer(R"(Examples:
  twinrack report --platform slurm.conf --workload march.sacct --out march.html
  twinrack compare today bigger --out change && twinrack report change --out change.html
  twinrack report what-to-buy-results --anonymise --co2 380 --out committee.html)");
}

void add_diagnose(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "diagnose", "Name the bottleneck, and say where the capacity went", diagnose_command);
  add_run_options(command, options);
  command.footer(R"(Examples:
  twinrack diagnose --platform slurm.conf --workload march.sacct
  twinrack diagnose saved-run --json
  twinrack diagnose --set workload.growth_of.gpu=2     with twice the GPU jobs)");
}

void add_study_options(CLI::App& command, StudyOptions& options, const char* out_purpose) {
  command.add_option("--replicas", options.replicas, "How often to simulate each variant")
      ->option_text("N")
      ->check(CLI::Range(1, 1'000));
  command.add_option("--workers", options.workers, "Simulations at once; by default, one for each CPU")
      ->option_text("N")
      ->check(CLI::Range(1, 1'000));
  command.add_option("--out", options.out, out_purpose)->option_text("DIR")->check(refuse_empty);
  command.add_flag("--progress", options.progress)->group("");
  add_json(command, options.json);
}

void add_studies(CLI::App& app) {
  const auto [compare, compared] =
      add_command(app, "compare", "Say whether a second run is better than a first, and for whom", compare_command);
  compare.add_option("FIRST", compared.scene.scene, "A run folder, a scene file or a bundled name")
      ->option_text(" ")
      ->check(refuse_empty)
      ->required();
  compare.add_option("SECOND", compared.second, "The same; by default, the first again")
      ->option_text(" ")
      ->check(refuse_empty);
  compare.add_option("--set", compared.scene.settings, "Change a value in the second; may be repeated")
      ->option_text("KEY=VALUE")
      ->allow_extra_args(false);
  compare.add_flag("--redraw", compared.redraw, "Generate other jobs for each replica");
  add_study_options(compare, compared, "Save the comparison in this folder");
  compare.footer("Examples:\n  twinrack compare today bigger\n  twinrack compare phoebe-week --set nodes.n.count=27");

  const auto add_study = [&app](const char* name, const char* purpose, void (*carry_out)(const StudyOptions&)) {
    const auto added = add_command(app, name, purpose, carry_out);
    add_scene_options(added.first, added.second.scene, "STUDY",
                      "A study file or a bundled name; leave it out to list those");
    add_study_options(added.first, added.second, "Where to save and resume; by default, NAME-results");
    return added;
  };
  const auto [sweep, swept] = add_study("sweep", "Simulate every variant of a study", sweep_command);
  CLI::Option* const slurm =
      sweep.add_flag("--slurm", swept.slurm, "Run as a job array of --workers tasks, 50 by default");
  sweep.add_option("--sbatch", swept.sbatch, "Options for that array")->option_text("OPTIONS")->needs(slurm);
  sweep.add_option("--share", swept.share)->check(CLI::NonNegativeNumber)->group("");
  sweep.add_option("--shares", swept.shares)->group("");
  sweep.footer(
      "Examples:\n  twinrack sweep walltime-cap\n  twinrack sweep study.yaml --slurm --sbatch='-p short -t 30'");
  add_study("plan", "Find the cheapest change that meets a study's targets", plan_command)
      .first.footer(
          "Examples:\n  twinrack plan what-to-buy\n  twinrack plan study.yaml --platform slurm.conf --workload "
          "2026.sacct");
}

void add_platform_options(CLI::App& command, PlatformOptions& options) {
  command.add_option("--platform", options.platform, "A bundled name, a platform YAML or a slurm.conf")
      ->option_text("P")
      ->check(refuse_empty);
  command.add_option("--set", options.settings, "Change a value of the platform; may be repeated")
      ->option_text("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_kernel(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "kernel", "Run a kernel on this machine, under SMPI and as a cost model", kernel_command);
  const auto add = [parent = &command](const char* name, std::string& value, const char* text, const char* purpose) {
    parent->add_option(name, value, purpose)->option_text(text)->check([](const std::string& given) {
      return given.empty() ? "it is empty" : "";
    });
  };
  add("NAME", options.name, " ", "Leave it out to list the kernels");
  add("--mode", options.mode, "MODE", "native, smpi, model or all (the default)");
  add_platform_options(command, options.platform);
  add("--size", options.size, "N", "Of the whole problem, in the kernel's own unit");
  add("--iterations", options.iterations, "N", "How often the timed part is repeated");
  add("--ranks", options.ranks, "N", "MPI ranks");
  add("--threads", options.threads, "N", "OpenMP threads in each rank");
  add("--ranks-per-node", options.ranks_per_node, "N", "On the platform; by default as many as have cores");
  add("--timeout", options.timeout, "T", "The real time allowed to each run; 10min by default");
  add_json(command, options.json);
  command.footer(R"(Examples:
  twinrack kernel triad                            here, and on Phoebe in two ways
  twinrack kernel pingpong --size 1048576          between two of its nodes
  twinrack kernel cg --ranks 1280 --mode smpi      the real code on all 20 CPU nodes)");
}

void add_export(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "export", "Write a platform for SimGrid, to run your own MPI programs on it", export_command);
  add_platform_options(command, options.platform);
  command.add_option("--out", options.out, "The folder for platform.xml and hostfile")->option_text("DIR")->required();
  add_json(command, options.json);
  command.footer(R"(Example:
  twinrack export --out twin
  smpirun -platform twin/platform.xml -hostfile twin/hostfile -np 128 ./program)");
}

void add_calibrate(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "calibrate", "Measure this machine and write it as a platform", calibrate_command);
  const auto add_name = [&to = command](const char* name, std::string& value, const char* text, const char* purpose) {
    return to.add_option(name, value, purpose)->option_text(text)->check(refuse_empty);
  };
  CLI::Option* const check =
      command.add_flag("--check", options.check, "Predict cases not used in fitting, run them, and print the errors");
  add_name("--host", options.host, "NODE", "A second node like this one, to measure the network");
  CLI::Option* const platform =
      add_name("--platform", options.platform, "P", "With --check: check this platform's first node, and fit nothing");
  platform->needs(check);
  add_name("--out", options.out, "FILE", "Write the platform here, not to standard output")->excludes(platform);
  add_name("--osu-latency", options.osu_latency, "FILE", "osu_latency's output for two nodes")->excludes(platform);
  add_name("--osu-bw", options.osu_bw, "FILE", "osu_bw's output for two nodes")->excludes(platform);
  add_name("--gpu-probe", options.gpu_probe, "FILE", "The CUDA probe's output")->excludes(platform);
  command.add_option("--repeats", options.repeats, "How often to run each case; 5 by default")
      ->option_text("N")
      ->check(CLI::Range(2, 100));
  add_json(command, options.json);
  command.footer(R"(Examples:
  twinrack calibrate --out here.yaml                 on an idle machine
  twinrack calibrate --check --platform here.yaml    how far the model is from this machine
  twinrack calibrate --osu-latency latency.txt --osu-bw bw.txt)");
}

void add_shell(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "shell", "Type Slurm's commands on a simulated login node", shell_command);
  add_scene_options(command, options.scene);
  command.add_option("--save", options.save, "At the end, save the scene with all that was typed")
      ->option_text("FILE")
      ->check(refuse_empty);
  command.footer(R"(Examples:
  twinrack shell                           an idle Phoebe
  twinrack shell phoebe-week               among a week's other jobs
  echo 'sbatch job.sh; wait; sacct' | twinrack shell kebnekaise)");
  app.add_subcommand("shell-worker", "Simulate for a terminal")->group("")->callback(shell_worker_command);
}

void add_lesson(CLI::App& app) {
  const auto [command, options] = add_command(app, "lesson", "Learn Slurm, step by step, on a twin", lesson_command);
  CLI::Option* const name =
      command.add_option("LESSON", options.lesson, "A number, a name or a file; leave it out to list them")
          ->option_text(" ")
          ->check(refuse_empty);
  command.add_flag("--check", options.check, "Play its solutions and mistakes, and say what is wrong with it")
      ->needs(name);
  add_json(command, options.json);
  command.footer(R"(Examples:
  twinrack lesson 1                    the first lesson
  twinrack lesson mine.yaml --check    try a lesson that you have written)");
}

void add_attach(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "attach", "Follow a real Slurm cluster and forecast it; it only reads", attach_command);
  const auto add = [&to = command](const char* name, auto& value, const char* text, const char* purpose) {
    return to.add_option(name, value, purpose)->option_text(text)->check(refuse_empty)->allow_extra_args(false);
  };
  add("--ssh", options.ssh, "HOST", "Reach a login node with your own ssh");
  command.add_flag("--once", options.once, "Look once, and do not follow");
  CLI::Option* const out =
      add("--out", options.out, "DIR", "Keep the snapshot, the forecasts and the log of commands here");
  command.add_flag("--anonymise,--anonymize", options.anonymise, "Replace the names of people, accounts and jobs");
  add("--interval", options.interval, "T", "Between looks; 60s by default");
  add("--timeout", options.timeout, "T", "For each command; 30s by default");
  add("--history", options.history, "T", "Learn from the jobs of this long; 7d by default");
  add("--horizon", options.horizon, "T", "How far to look ahead; 7d by default");
  add("--past", options.past, "T", "Put this much of the real past in the saved scene")->needs(out);
  CLI::Option* const sbatch =
      add("--sbatch", options.sbatch, "'OPTIONS'", "When would this job start, or a smaller one?");
  add("--user", options.user, "NAME", "Whose job it is; by default yours")->needs(sbatch);
  add("--runs", options.runs, "T", "How long it takes; by default as the user's jobs do")->needs(sbatch);
  CLI::Option* const drain = add("--drain", options.drain, "NODES", "What would draining these cost?");
  add("--for", options.duration, "T", "How long they stay drained; by default for good")->needs(drain);
  add("--what-if", options.commands, "'COMMAND'", "The same for any scontrol or scancel, which is only simulated");
  add("--at", options.at, "WHEN", "When, such as noon, 16:30 or 2h; by default now");
  add("--set", options.settings, "KEY=VALUE", "The same for a change of the platform");
  command.add_flag("--list-commands", options.list_commands, "Print every command that may be run, and run none");
  add_json(command, options.json);
  command.footer(R"(Examples:
  twinrack attach                                      on a login node
  twinrack attach --ssh login --once --out today       then `twinrack run today`
  twinrack attach --sbatch '-N 8 --exclusive -t 4:00:00'
  twinrack attach --drain 'n[1-4]' --at noon --for 3h)");
}

void add_gui(CLI::App& app) {
  CLI::App* const command = app.add_subcommand("gui", "Open a scene or a run in the window");
  // Every argument is the window's, --help included.
  command->prefix_command()->set_help_flag();
  command->callback([command] { gui_command(command->remaining()); });
}

void add_worker(CLI::App& app) {
  const auto [command, options] = add_command(app, "worker", "Simulate for another program", worker_command);
  add_scene_options(command, options);
  command.group("");
}

void require_known_command(const CLI::App& app, std::string_view word) {
  std::vector<std::string_view> listed;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_name() == word) return;
    if (!command->get_group().empty()) listed.emplace_back(command->get_name());
  }
  throw InputError({}, fmt::format("there is no command '{}'; {}", word, suggestion(word, listed)));
}

std::string usage_fault(const CLI::App& app, const CLI::ParseError& error) {
  if (app.get_subcommands().empty()) return fmt::format("{}\nSee `twinrack --help`.", error.what());
  const CLI::App& command = *app.get_subcommands().front();
  std::string fault = error.what();
  if (const std::vector<std::string> extras = command.remaining(); !extras.empty() && extras[0].starts_with("--")) {
    std::vector<std::string> names;
    for (const CLI::Option* option : command.get_options()) {
      if (option->nonpositional()) names.push_back(option->get_name());
    }
    const std::string word = extras[0].substr(0, extras[0].find('='));
    fault = fmt::format("there is no option {}; {}", word,
                        suggestion(word, std::vector<std::string_view>(names.begin(), names.end())));
  }
  return fmt::format("{}\nSee `twinrack {} --help`.", fault, command.get_name());
}

}  // namespace

void run_command_line(int argc, const char* const* argv) {
  CLI::App app("twinrack is a digital twin of a Slurm cluster.", "twinrack");
  app.set_version_flag("--version", "twinrack " TWINRACK_VERSION);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.group("Commands")->require_subcommand(0, 1);
  for (const auto add : {add_run, add_inspect, add_explain, add_validate, add_diagnose, add_report, add_studies,
                         add_kernel, add_export, add_calibrate, add_shell, add_lesson, add_attach, add_gui, add_worker})
    add(app);
  app.footer("Start with `twinrack run` or `twinrack gui`. `twinrack COMMAND --help` gives a command's options.");

  if (argc > 1 && argv[1][0] != '-') require_known_command(app, argv[1]);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw InputError({}, fmt::format("give a command\n\n{}", trimmed(app.help())));
  } catch (const CLI::CallForVersion& version) {
    print_result(fmt::format("{}\n", version.what()));
  } catch (const CLI::CallForHelp&) {
    print_result(app.help());
  } catch (const CLI::ParseError& error) {
    throw InputError({}, usage_fault(app, error));
  }
}

}  // namespace twinrack::cli
