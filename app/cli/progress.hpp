#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace twinrack::cli {

/// Shows on standard error how far a long run has come: one line that is rewritten on a terminal, and a line now and
/// then elsewhere. A short run shows nothing.
class Progress {
public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(std::size_t submitted, std::size_t total);

  /// For a line of other words: show it if it is due.
  bool is_due() const { return Clock::now() >= next_; }
  void show(std::string_view text);

private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  bool shown_ = false;
  Clock::time_point next_ = Clock::now() + std::chrono::seconds(1);
};

}  // namespace twinrack::cli
