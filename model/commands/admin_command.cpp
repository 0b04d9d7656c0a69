#include "model/commands/admin_command.hpp"

#include <array>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/scancel.hpp"
#include "model/commands/scontrol.hpp"

namespace twinrack {

CommandEffect admin_command(const Words& words, const CommandContext& context) {
  static constexpr std::array<std::string_view, 7> known{"scontrol", "scancel", "squeue", "sinfo",
                                                         "sprio",    "sshare",  "sacct"};
  std::span<const std::string> rest(words);
  if (!rest.empty() && rest.front() == "sudo") rest = rest.subspan(1);
  if (rest.empty()) throw CommandError("there is no command: give an scontrol or scancel command");
  const std::string name = lowered(rest.front());
  rest = rest.subspan(1);

  if (name == "scontrol") return scontrol(rest, context);
  if (name == "scancel") return scancel(rest, context);
  if (is_one_of(name, "squeue sinfo sprio sshare sacct sdiag sstat")) {
    return {.notes = {fmt::format("{} only prints, so it changes nothing in a run", name)}};
  }
  if (is_one_of(name, "sbatch srun salloc")) {
    throw CommandError(fmt::format("{} is not an event: list the job under `jobs`", name));
  }
  throw CommandError(fmt::format("unknown command '{}': {}", name, suggestion(name, known)));
}

}  // namespace twinrack
