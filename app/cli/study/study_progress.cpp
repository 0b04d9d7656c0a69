#include "app/cli/study/study_progress.hpp"

#include <cmath>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::cli {

void StudyProgress::begin(std::string stage, std::size_t simulations) {
  stage_ = std::move(stage);
  total_ += simulations;
  show();
}

void StudyProgress::count(bool was_reused) {
  ++done_;
  reused_ += was_reused ? 1 : 0;
  // Those that are found come first and at once, and say nothing of the pace.
  if (done_ == reused_) began_ = Clock::now();
  show();
}

void StudyProgress::show() {
  const double elapsed = std::chrono::duration<double>(Clock::now() - began_).count();
  const double left =
      done_ == reused_
          ? -1
          : std::ceil(elapsed * static_cast<double>(total_ - done_) / static_cast<double>(done_ - reused_));
  if (for_programs_) {
    fmt::print(stderr, "progress {} {} {:.0f} {}\n", done_, total_, left, stage_);
  } else if (line_.is_due()) {
    line_.show(fmt::format("{}, {} of {}{}", stage_, fmt::group_digits(done_),
                           counted(static_cast<long long>(total_), "simulation"),
                           left <= 0 ? "" : fmt::format(", about {} left", format_duration(Seconds{left}))));
  }
}

}  // namespace twinrack::cli
