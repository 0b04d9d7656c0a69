#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/result_text.hpp"
#include "app/cli/terminal.hpp"
#include "model/commands/command_line.hpp"
#include "model/formats/results_json.hpp"
#include "model/formats/simgrid_folder.hpp"

namespace twinrack::cli {
void export_command(const ExportOptions& options) {
  const Cluster cluster = chosen_platform(options.platform);
  const std::filesystem::path folder = options.out;
  write_simgrid_folder(folder, cluster, all_hosts(cluster));

  // smpirun splits the hostfile's path at blanks and expands wildcards in it, however it is quoted.
  const bool needs_cd = shell_word(options.out) != options.out || options.out.starts_with('-');
  const std::filesystem::path from = needs_cd ? "" : folder;
  const std::string command =
      fmt::format("{}smpirun -platform {} -hostfile {} -np 2 --log=root.thres:warning ./program",
                  needs_cd ? fmt::format("cd -- {} && ", shell_word(options.out)) : "",
                  (from / simgrid_file::platform).string(), (from / simgrid_file::hosts).string());
  if (options.json) {
    print_result(json_text({{"platform", (folder / simgrid_file::platform).string()},
                            {"hostfile", (folder / simgrid_file::hosts).string()},
                            {"nodes", cluster.nodes.size()},
                            {"command", command}}));
    return;
  }
  print_result(
      fmt::format("Exported {}.\nBuild your program with smpicc or smpicxx, then run it on the twin:\n\n  {}\n",
                  cluster_text(cluster), command));
}

}  // namespace twinrack::cli
