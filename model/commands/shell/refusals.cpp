#include "model/commands/shell/refusals.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace twinrack {
namespace {

using Lines = std::vector<std::string>;

bool says(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// The scheduler's reasons are "SLURM'S ERROR: OUR DETAIL".
Lines controller_lines(std::string_view command, std::string_view cause) {
  const std::size_t colon = std::min(cause.find(": "), cause.size());
  std::string error(cause.substr(0, colon));
  const std::string_view detail = cause.substr(std::min(colon + 2, cause.size()));
  std::string first;
  if (error.starts_with("Invalid partition name")) {
    first = fmt::format("invalid partition specified: {}", detail.substr(detail.rfind(' ') + 1));
  } else if (says(detail, "CPUs on a node")) {
    first = "CPU count per node can not be satisfied";
  } else if (says(detail, "of memory on a node")) {
    first = "Memory specification can not be satisfied";
  } else if (says(detail, "TmpDisk")) {
    first = "Temporary disk specification can not be satisfied";
  } else if (error.starts_with("Job violates")) {
    first = detail.substr(0, detail.find(' '));
    error += " (job submit limit, user's size and/or time limits)";
  }
  Lines lines;
  if (!first.empty()) lines.push_back(fmt::format("{}: error: {}", command, first));
  lines.push_back(fmt::format("{}: error: {}: {}", command,
                              command == "sbatch" ? "Batch job submission failed"
                              : command == "srun" ? "Unable to allocate resources"
                                                  : "Job submit/allocate failed",
                              error));
  if (!detail.empty()) lines.push_back(fmt::format("hint: {}", detail));
  return lines;
}

/// Where Slurm's message is several lines, and ours is one.
Lines error_parts(std::string_view cause) {
  if (says(cause, "DOS line breaks"))
    return {R"(Batch script contains DOS line breaks (\r\n))", R"(instead of expected UNIX line breaks (\n).)"};
  if (says(cause, "does not look like a batch script")) {
    return {"This does not look like a batch script.  The first",
            "line must start with #! followed by the path to an interpreter.", "For instance: #!/bin/sh"};
  }
  const std::size_t verdict = cause.find("; Invalid generic resource");
  if (verdict == std::string_view::npos) return {std::string(cause)};
  return {std::string(cause.substr(0, verdict)), std::string(cause.substr(verdict + 2))};
}

}  // namespace

Lines refusal_lines(std::string_view command, std::string_view cause, bool by_controller) {
  constexpr std::string_view submission_failed = "Batch job submission failed: ";
  if (cause.starts_with(submission_failed)) return controller_lines(command, cause.substr(submission_failed.size()));
  if (by_controller) return controller_lines(command, cause);
  if (cause.starts_with("unrecognized option") || cause.starts_with("option ") || cause.starts_with("invalid option"))
    return {fmt::format("{}: {}", command, cause), fmt::format("Try \"{} --help\" for more information", command)};
  const bool is_fatal = cause.starts_with("--mem, ") || says(cause, "exclusive with --ntasks-per-gpu") ||
                        cause.starts_with("No command given");
  Lines lines = error_parts(cause);
  for (std::string& line : lines) line = fmt::format("{}: {}: {}", command, is_fatal ? "fatal" : "error", line);
  return lines;
}

Lines hints_for_pasted(std::string_view text, std::string_view file) {
  struct Lookalike {
    std::string_view letter, name, plain;
  };
  static constexpr auto lookalikes = std::to_array<Lookalike>({{"\u2013", "a long dash", "- or --"},
                                                               {"\u2014", "a long dash", "--"},
                                                               {"\u2212", "a minus sign", "-"},
                                                               {"\u2010", "a typeset hyphen", "-"},
                                                               {"\u2011", "a typeset hyphen", "-"},
                                                               {"\u201c", "a curly quote", "\""},
                                                               {"\u2018", "a curly quote", "'"},
                                                               {"\u00a0", "a no-break space", "a space"}});
  Lines hints;
  if (!file.empty() && (says(text, "\r\n") || text.starts_with("\ufeff"))) {
    hints.push_back(
        fmt::format("hint: the script was saved with {}; `dos2unix {}` mends it",
                    says(text, "\r\n") ? "Windows line ends" : "a byte-order mark, as Windows editors write", file));
  }
  int number = 1;
  for (std::size_t begin = 0; begin < text.size() && hints.size() < 3; ++number) {
    const std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
    begin += line.size() + 1;
    const auto* const found =
        std::ranges::find_if(lookalikes, [&](const Lookalike& one) { return says(line, one.letter); });
    if (found == lookalikes.end() || !(file.empty() || line.starts_with("#SBATCH"))) continue;
    hints.push_back(fmt::format("hint: {} has {} ({}), as pasted from a web page; type {} in its place",
                                file.empty() ? "the command" : fmt::format("line {} of {}", number, file), found->name,
                                found->letter, found->plain));
  }
  return hints;
}

}  // namespace twinrack
