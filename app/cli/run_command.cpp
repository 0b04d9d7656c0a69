#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/result_text.hpp"
#include "app/cli/simulate_scene.hpp"
#include "app/cli/terminal.hpp"
#include "model/formats/results_json.hpp"
#include "simgrid/simulation.hpp"

namespace twinrack::cli {

void run_command(const RunOptions& options) {
  start_loading_simgrid();
  const auto [run, summary] = simulate_scene(load_scene(options.scene), options.out);
  if (options.json) {
    print_bytes(json_text(summary_json(run, summary)));
  } else {
    print_result(summary_text(run, summary));
  }
}

}  // namespace twinrack::cli
