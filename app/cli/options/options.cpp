#include "app/cli/options/options.hpp"

#include "model/formats/option_values.hpp"

namespace twinrack::cli {

void add_columns(CLI::App& command, std::vector<std::string>& columns) {
  command.add_option("--columns", columns, "The columns of a sacct file with no header")
      ->option_text("A,B,...")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_json(CLI::App& command, bool& json) { command.add_flag("--json", json, "Print the result as JSON"); }

void add_scene_options(CLI::App& command, SceneOptions& scene, const char* operand, const char* purpose) {
  add_text(command, operand, scene.scene, purpose, " ");
  add_text(command, "--platform", scene.platform, "A bundled name, a platform YAML, a slurm.conf or scontrol listings",
           "P");
  add_text(command, "--workload", scene.workload, "A job log: sacct output or SWF, gzipped or not", "LOG");
  add_columns(command, scene.columns);
  add_text(command, "--accounts", scene.accounts, "Accounts and QOS from sacctmgr; may be repeated", "FILE");
  command
      .add_option_function<std::string>(
          "--policy", [&scene](const std::string& name) { scene.policy = parse_policy(name); },
          "slurm (the default), fcfs, easy or conservative")
      ->option_text("NAME");
  add_text(command, "--set", scene.settings, "Change a value of the platform or scene; may be repeated", "KEY=VALUE");
  command
      .add_option_function<std::string>(
          "--seed", [&scene](const std::string& text) { scene.seed = parse_seed(text); },
          "The seed of a generated workload")
      ->option_text("N");
}

}  // namespace twinrack::cli
