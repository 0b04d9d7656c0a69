#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "model/commands/sbatch.hpp"
#include "model/commands/scripts/shell_setup.hpp"

namespace twinrack {

/// Commands for a job to go through. They are read, and never executed.
struct Script {
  enum class Kind : std::uint8_t {
    Batch,       ///< Its output goes to a file.
    Attached,    ///< srun, a program on the login node, or a line typed in an allocation.
    Allocation,  ///< salloc or `srun --pty`: the job holds its nodes until a typed line says `exit`.
    Interrupt,   ///< Ctrl-C.
  };

  Kind kind = Kind::Batch;
  std::shared_ptr<const ShellSetup> setup;
  std::string typed;  ///< The line that submitted it.
  std::string name, text, comment;
  std::size_t copies = 1;  ///< The tasks of its array.
  Words arguments;
  Environment environment;
  std::string output, errors;  ///< Patterns such as "slurm-%j.out".
};

/// What a line that starts something comes to.
struct TypedJob {
  Submission submission;
  Script script;
  Arguments given;  ///< With the options of a script's directives before those of the line.

  std::optional<std::string> option(std::string_view name) const { return given.last(name); }
};

/// sbatch, srun or salloc; any other command runs on the login node. What Slurm's commands refuse is in
/// `submission.job.refusal`.
TypedJob typed_job(const Words& words, const CommandContext& context, const std::shared_ptr<const ShellSetup>& setup,
                   Environment environment, const ScriptReader& read_script);

/// Whether it is a shell with nothing to run, which then takes what is typed.
bool starts_a_shell(const Words& command);

/// The options of srun and salloc: sbatch's, and their own.
Arguments parse_srun(std::span<const std::string> words);

}  // namespace twinrack
