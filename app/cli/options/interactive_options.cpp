#include "app/cli/attach/attach_command.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/options/options.hpp"

namespace twinrack::cli {
namespace {

void add_shell(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "shell", "Type Slurm's commands on a simulated login node", shell_command);
  add_scene_options(command, options.scene);
  add_text(command, "--save", options.save, "At the end, save the scene with all that was typed", "FILE");
  command.footer(R"(Examples:
  twinrack shell                           an idle Phoebe
  twinrack shell phoebe-week               among a week's other jobs
  echo 'sbatch job.sh; wait; sacct' | twinrack shell kebnekaise)");
  app.add_subcommand("shell-worker", "Simulate for a terminal")->group("")->callback(shell_worker_command);
}

void add_lesson(CLI::App& app) {
  const auto [command, options] = add_command(app, "lesson", "Learn Slurm, step by step, on a twin", lesson_command);
  CLI::Option* const name =
      add_text(command, "LESSON", options.lesson, "A number, a name or a file; leave it out to list them", " ");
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
  add_text(command, "--ssh", options.ssh, "Reach a login node with your own ssh", "HOST");
  command.add_flag("--once", options.once, "Look once, and do not follow");
  CLI::Option* const out =
      add_text(command, "--out", options.out, "Keep the snapshot, the forecasts and the log of commands here", "DIR");
  command.add_flag("--anonymise,--anonymize", options.anonymise, "Replace the names of people, accounts and jobs");
  add_text(command, "--interval", options.interval, "Between looks; 60s by default", "T");
  add_text(command, "--timeout", options.timeout, "For each command; 30s by default", "T");
  add_text(command, "--history", options.history, "Learn from the jobs of this long; 7d by default", "T");
  add_text(command, "--horizon", options.horizon, "How far to look ahead; 7d by default", "T");
  add_text(command, "--past", options.past, "Put this much of the real past in the saved scene", "T")->needs(out);
  CLI::Option* const sbatch =
      add_text(command, "--sbatch", options.sbatch, "When would this job start, or a smaller one?", "'OPTIONS'");
  add_text(command, "--user", options.user, "Whose job it is; by default yours", "NAME")->needs(sbatch);
  add_text(command, "--runs", options.runs, "How long it takes; by default as the user's jobs do", "T")->needs(sbatch);
  CLI::Option* const drain = add_text(command, "--drain", options.drain, "What would draining these cost?", "NODES");
  add_text(command, "--for", options.duration, "How long they stay drained; by default for good", "T")->needs(drain);
  add_text(command, "--what-if", options.commands, "The same for any scontrol or scancel, which is only simulated",
           "'COMMAND'");
  add_text(command, "--at", options.at, "When, such as noon, 16:30 or 2h; by default now", "WHEN");
  add_text(command, "--set", options.settings, "The same for a change of the platform", "KEY=VALUE");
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

}  // namespace

void add_interactive_commands(CLI::App& app) {
  add_shell(app);
  add_lesson(app);
  add_attach(app);
  add_gui(app);
}

}  // namespace twinrack::cli
