#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace twinrack {

/// What sbatch, srun or salloc prints for a job's `refusal`, or for the reason for which the controller rejected it:
/// Slurm's own lines, then any that start with "hint:".
std::vector<std::string> refusal_lines(std::string_view command, std::string_view cause, bool by_controller);

/// For what a web page or a Windows editor does to a script, which `file` names, or to a typed line.
std::vector<std::string> hints_for_pasted(std::string_view text, std::string_view file);

}  // namespace twinrack
