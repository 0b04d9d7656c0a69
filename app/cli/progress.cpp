#include "app/cli/progress.hpp"

#include <cstdio>
#include <string>

#include <fmt/format.h>
#include <unistd.h>

#include "model/base/text.hpp"

namespace twinrack::cli {
namespace {

using namespace std::chrono_literals;

constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (shown_ && on_terminal_) std::fputs(erase_line, stderr);
}

void Progress::update(std::size_t submitted, std::size_t total) {
  if (!is_due() || total == 0) return;
  show(fmt::format("{}%, {} of {} submitted", 100 * submitted / total, fmt::group_digits(submitted),
                   counted(static_cast<long long>(total), "job")));
}

void Progress::show(std::string_view text) {
  next_ = Clock::now() + (on_terminal_ ? 100ms : 10s);
  shown_ = true;
  std::fputs(fmt::format("{}progress: {}{}", on_terminal_ ? erase_line : "", text, on_terminal_ ? "" : "\n").c_str(),
             stderr);
}

}  // namespace twinrack::cli
