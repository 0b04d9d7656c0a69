#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/workload/workload.hpp"

/// Standard output and standard error. Control characters in text are shown and not sent, so that a job's name cannot
/// drive the terminal.
namespace twinrack::cli {

/// Standard output. These throw std::system_error if it cannot be written.
void print_result(std::string_view text);
void print_bytes(std::string_view bytes);

/// Standard error.
void print_diagnostic(std::string_view text);
void print_error(std::string_view message);
void print_notes(const std::vector<std::string>& notes);
void print_left_out(const std::vector<LeftOut>& left_out);

/// "3 jobs: CAUSE (the first at FILE:LINE)"
std::string describe(const LeftOut& left_out);

}  // namespace twinrack::cli
