#include <csignal>

#include <fmt/core.h>
#include <sys/prctl.h>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "model/formats/run_stream.hpp"
#include "simgrid/simulation.hpp"

namespace twinrack::cli {

void worker_command(const SceneOptions& options) {
  // If the parent is gone already, so is the other end of the pipe, and the first progress line ends this process.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGPIPE, SIG_DFL);
  start_loading_simgrid();
  Scene scene = load_scene(options);
  const auto report = [](std::size_t done, std::size_t total, Seconds) {
    fmt::print(stderr, "progress {} {}\n", done, total);
  };
  report(0, scene.workload.jobs.size(), {});
  write_run_stream(simulate(std::move(scene), report), print_bytes);
}

}  // namespace twinrack::cli
