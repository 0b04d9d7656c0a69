#pragma once

#include <optional>
#include <string>
#include <vector>

namespace twinrack::cli {

/// Times stay text here, so that their faults can be worded. Empty is the default.
struct AttachOptions {
  std::optional<std::string> ssh, out;
  std::string interval, timeout, history, horizon, past;
  bool once = false, anonymise = false, list_commands = false, json = false;

  std::optional<std::string> sbatch;
  std::string user, runs;

  std::string drain, at, duration;
  std::vector<std::string> commands, settings;

  bool has_change() const { return !drain.empty() || !commands.empty() || !settings.empty(); }
};

void attach_command(const AttachOptions& options);

}  // namespace twinrack::cli
