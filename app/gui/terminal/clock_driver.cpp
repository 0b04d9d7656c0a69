#include "app/gui/terminal/clock_driver.hpp"

#include <algorithm>

namespace twinrack::gui {
namespace {

/// In real time.
constexpr double longest_play = 3;
/// A job is drawn on its way for this long before it is submitted, if the clock is at real time.
constexpr Seconds way_to_the_nodes{2.2};

}  // namespace

ClockDriver::ClockDriver(ViewState& state) : state_(state) {
  connect(&state, &ViewState::time_changed, this, &ClockDriver::follow_clock);
  // To pause would leave the picture before a job that the terminal has already confirmed.
  connect(&state, &ViewState::pace_changed, this, [this] {
    if (when_ && !state_.playing() && slow_until_ == when_->to) finish();
  });
}

void ClockDriver::play(Interval when, bool submits) {
  abandon();
  own_speed_ = state_.speed_index();
  state_.advance_to(when.to);
  const bool is_brief = when.to - when.from <= Seconds{1};
  if (state_.theme().look.reduced_motion || (is_brief && !submits)) return Q_EMIT finished();
  slow_until_ = submits ? std::optional(when.from + Seconds{1}) : std::nullopt;
  state_.seek(submits ? *slow_until_ - way_to_the_nodes : when.from);
  state_.set_playing(true);
  when_ = when;
  choose_speed();
}

void ClockDriver::choose_speed() {
  const auto too_slow = std::ranges::count_if(
      speeds, [&](const Speed& speed) { return speed.per_second * longest_play < when_->to - when_->from; });
  state_.set_speed_index(slow_until_ ? 0 : static_cast<int>(too_slow));
}

void ClockDriver::follow_clock() {
  if (!when_) return;
  if (state_.now() >= std::min(when_->to, state_.span().to)) return finish();
  if (!slow_until_ || state_.now() < *slow_until_) return;
  slow_until_.reset();
  choose_speed();
}

void ClockDriver::abandon() {
  if (!when_) return;
  when_.reset();
  state_.set_playing(false);
  state_.set_speed_index(own_speed_);
}

void ClockDriver::finish() {
  if (!when_) return;
  const Seconds end = when_->to;
  abandon();
  state_.advance_to(end);
  Q_EMIT finished();
}

}  // namespace twinrack::gui
