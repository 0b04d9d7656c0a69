#include "app/cli/commands.hpp"
#include "app/cli/options/options.hpp"

namespace twinrack::cli {
namespace {

void add_run_options(CLI::App& command, RunOptions& options) {
  add_scene_options(command, options.scene);
  add_text(command, "--out", options.out, "Save the run in this folder", "DIR");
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
  add_text(command, "FILE", options.file, "A platform, a Slurm file, a job log, a scene, a run or a bundled name", " ")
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
  add_text(command, "RUN", options.run, "A folder written by `twinrack run --out`", " ")->required();
  add_text(command, "JOB", options.job, "An id such as 12 or 12_3, or a name", " ")->required();
  add_json(command, options.json);
  command.footer("Example:\n  twinrack run backfill --out demo\n  twinrack explain demo padded");
}

void add_validate(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "validate", "Replay a job log and compare with what it recorded", validate_command);
  add_run_options(command, options);
  command.footer("Example:\n  twinrack validate --platform slurm.conf --workload march.sacct");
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

void add_report(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "report", "Write a run, a comparison, a sweep or a plan as one HTML page", report_command);
  add_scene_options(command, options.source, "RUN",
                    "A run folder, a scene, or the folder of a comparison, sweep or plan");
  add_text(command, "--out", options.out, "The page", "FILE.html")->required();
  command.add_flag("--anonymise,--anonymize", options.anonymise, "Replace the names of users, accounts and jobs");
  command.add_option("--title", options.title, "In place of the scene's or the study's")->option_text("TEXT");
  add_text(command, "--price", options.price, "Of a kWh; by default the plan's, or an example", "N");
  add_text(command, "--currency", options.currency, "Of that price; EUR by default", "NAME");
  add_text(command, "--co2", options.co2, "Grams for a kWh; an example by default", "N");
  add_text(command, "--pue", options.pue, "The site's power over the nodes'; the plan's, or 1", "N");
  add_json(command, options.json);
  command.footer(R"(Examples:
  twinrack report --platform slurm.conf --workload march.sacct --out march.html
  twinrack compare today bigger --out change && twinrack report change --out change.html
  twinrack report what-to-buy-results --anonymise --co2 380 --out committee.html)");
}

void add_worker(CLI::App& app) {
  const auto [command, options] = add_command(app, "worker", "Simulate for another program", worker_command);
  add_scene_options(command, options);
  command.group("");
}

}  // namespace

void add_run_commands(CLI::App& app) {
  add_run(app);
  add_inspect(app);
  add_explain(app);
  add_validate(app);
  add_diagnose(app);
  add_report(app);
  add_worker(app);
}

}  // namespace twinrack::cli
