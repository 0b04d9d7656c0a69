#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/commands.hpp"
#include "app/cli/shell/prompt_loop.hpp"
#include "app/cli/terminal.hpp"
#include "model/commands/twin/twin_server.hpp"
#include "model/formats/scene_output.hpp"
#include "model/lessons/lesson.hpp"
#include "simgrid/simulation.hpp"

namespace twinrack::cli {

void shell_command(const ShellOptions& options) {
  // With any option, a lesson's file is just a scene.
  if (options.save.empty() && arguments_of(options.scene) == arguments_of({.scene = options.scene.scene}) &&
      lessons::is_lesson(options.scene.scene)) {
    return lesson_command({options.scene.scene});
  }
  // Before the session, so that a name that cannot be written loses none of it.
  if (!options.save.empty()) check_scene_output(options.save);
  Shell shell({.scene = options.scene,
               .twinrack = std::filesystem::read_symlink("/proc/self/exe"),
               .reads_real_scripts = true,
               .prefers_real_scripts = true});
  if (isatty(STDIN_FILENO) != 0) {
    print_result(
        fmt::format("A simulated login node of {}: nothing that you type is executed. `help` lists the commands.\n",
                    shell.cluster().name));
  }
  read_and_answer(shell, [&](std::string_view line) { return shell.enter(line); });
  if (!options.save.empty()) save_scene(shell.scene(), options.save);
}

void shell_worker_command() {
  start_loading_simgrid();
  serve_terminal(STDIN_FILENO, simgrid_stage());
}

}  // namespace twinrack::cli
