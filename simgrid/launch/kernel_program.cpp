#include "simgrid/launch/kernel_program.hpp"

#include <fmt/format.h>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

/// The kernel's own message, or else the first lines with words in them: Open MPI frames its messages with dashes.
std::string complaint_in(std::string_view errors) {
  std::vector<std::string_view> lines;
  for (const std::string_view line : split(errors, "\n")) {
    if (line.starts_with("kernel: ")) return std::string(line);
    if (lines.size() < 3 && line.find_first_not_of('-') != std::string_view::npos) lines.push_back(line.substr(0, 200));
  }
  return fmt::to_string(fmt::join(lines, " "));
}

}  // namespace

std::vector<std::string> kernel_arguments(const KernelCall& call) {
  return {call.name.str(), std::to_string(call.size), std::to_string(call.iterations), std::to_string(call.threads)};
}

KernelResult kernel_result(const ProcessResult& process) {
  for (const std::string_view line : split(process.output, "\n")) {
    const std::vector<std::string_view> words = split(line, " =");
    if (words.size() != 8 || words[0] != "kernel") continue;
    const std::optional<double> seconds = to_number<double>(words[3]);
    const std::optional<double> answer = to_number<double>(words[5]);
    if (words[7] != "passed") return {.failure = fmt::format("its answer, {}, failed its own check", words[5])};
    if (seconds && answer && process.failure.empty()) return {.time = Seconds{*seconds}, .answer = *answer};
  }
  std::string failure = process.failure.empty() ? "it printed no result" : process.failure;
  if (const std::string complaint = complaint_in(process.errors); !complaint.empty()) failure += ": " + complaint;
  return {.failure = failure, .timed_out = process.timed_out};
}

}  // namespace twinrack
