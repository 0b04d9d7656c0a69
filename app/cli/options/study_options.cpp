#include "app/cli/options/options.hpp"
#include "app/cli/study/study_commands.hpp"

namespace twinrack::cli {
namespace {

void add_study_options(CLI::App& command, StudyOptions& options, const char* out_purpose) {
  command.add_option("--replicas", options.replicas, "How often to simulate each variant")
      ->option_text("N")
      ->check(CLI::Range(1, 1'000));
  command.add_option("--workers", options.workers, "Simulations at once; by default, one for each CPU")
      ->option_text("N")
      ->check(CLI::Range(1, 1'000));
  add_text(command, "--out", options.out, out_purpose, "DIR");
  command.add_flag("--progress", options.progress)->group("");
  add_json(command, options.json);
}

}  // namespace

void add_study_commands(CLI::App& app) {
  const auto [compare, compared] =
      add_command(app, "compare", "Say whether a second run is better than a first, and for whom", compare_command);
  add_text(compare, "FIRST", compared.scene.scene, "A run folder, a scene file or a bundled name", " ")->required();
  add_text(compare, "SECOND", compared.second, "The same; by default, the first again", " ");
  add_text(compare, "--set", compared.scene.settings, "Change a value in the second; may be repeated", "KEY=VALUE");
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

}  // namespace twinrack::cli
