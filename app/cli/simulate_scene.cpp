#include "app/cli/simulate_scene.hpp"

#include "app/cli/progress.hpp"
#include "app/cli/terminal.hpp"
#include "model/formats/open_run.hpp"
#include "model/formats/run_folder.hpp"
#include "simgrid/simulation.hpp"

namespace twinrack::cli {
namespace {

Run simulate_with_progress(Scene scene) {
  Progress progress;
  return simulate(std::move(scene),
                  [&](std::size_t submitted, std::size_t total, Seconds) { progress.update(submitted, total); });
}

}  // namespace

Outcome simulate_scene(Scene scene, const std::optional<std::string>& out) {
  std::optional<RunFolderWriter> folder;
  if (out) folder.emplace(*out, scene);

  Outcome outcome{.run = simulate_with_progress(std::move(scene))};
  print_notes(outcome.run.notes);
  print_notes(outcome.run.history.refused_commands);
  print_left_out(outcome.run.left_out);
  outcome.summary = summarise(outcome.run);
  if (folder) folder->write(outcome.run, outcome.summary);
  return outcome;
}

bool changes_nothing(const SceneOptions& options) {
  return options.platform.empty() && options.workload.empty() && options.columns.empty() && options.accounts.empty() &&
         !options.policy && !options.seed && options.settings.empty();
}

Run open_or_simulate(const SceneOptions& options, const std::optional<std::string>& out) {
  if (changes_nothing(options) && !out && !options.scene.empty() && is_run_folder(options.scene))
    return open_run(options.scene);
  start_loading_simgrid();
  return simulate_scene(load_scene(options), out).run;
}

}  // namespace twinrack::cli
