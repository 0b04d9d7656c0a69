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
  const Clock::time_point now = Clock::now();
  if (now < next_ || total == 0) return;
  next_ = now + (on_terminal_ ? 100ms : 10s);
  shown_ = true;
  const std::string line = fmt::format("{}progress: {}%, {} of {} submitted{}", on_terminal_ ? erase_line : "",
                                       100 * submitted / total, fmt::group_digits(submitted),
                                       counted(static_cast<long long>(total), "job"), on_terminal_ ? "" : "\n");
  std::fputs(line.c_str(), stderr);
}

}  // namespace twinrack::cli
