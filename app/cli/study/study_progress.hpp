#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "app/cli/progress.hpp"

namespace twinrack::cli {

/// How many simulations of a study are done, and how long the rest will take, on standard error.
class StudyProgress {
public:
  /// `for_programs` gives a line "progress DONE TOTAL SECONDS_LEFT STAGE" for each, with -1 for a time that is not
  /// known yet.
  explicit StudyProgress(bool for_programs) : for_programs_(for_programs) {}

  /// A plan does not know its later stages, so its total grows.
  void begin(std::string stage, std::size_t simulations);
  void count(bool was_reused);

private:
  using Clock = std::chrono::steady_clock;

  void show();

  bool for_programs_;
  Progress line_;
  std::string stage_;
  std::size_t done_ = 0, total_ = 0, reused_ = 0;
  Clock::time_point began_ = Clock::now();
};

}  // namespace twinrack::cli
