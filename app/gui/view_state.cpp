#include "app/gui/view_state.hpp"

#include <algorithm>
#include <utility>

namespace twinrack::gui {
namespace {

constexpr int tick_milliseconds = 16;

/// The fastest at which single jobs can be followed, and a short run does not pass in a blink.
int natural_speed(const Playback& playback) {
  constexpr double submissions_per_second = 2.5;
  constexpr double shortest_showing_seconds = 30;
  double submissions = 0;
  std::int64_t last_number = -1;
  for (const Playback::Event& event : playback.submissions(playback.span())) {
    // An array is one submission.
    const std::int64_t number = playback.attempt(event.attempt).id.number;
    if (std::exchange(last_number, number) != number) ++submissions;
  }
  const double showing = std::max(shortest_showing_seconds, submissions / submissions_per_second);
  const Seconds wanted = (playback.span().to - playback.span().from) / showing;
  const auto slower = std::ranges::count_if(speeds, [&](const Speed& speed) { return speed.per_second <= wanted; });
  return std::max(0, static_cast<int>(slower) - 1);
}

}  // namespace

ViewState::ViewState() : theme_(make_theme(false, Theme{}.em)) {
  ticker_.setInterval(tick_milliseconds);
  ticker_.setTimerType(Qt::PreciseTimer);
  connect(&ticker_, &QTimer::timeout, this, &ViewState::tick);
}

void ViewState::show(std::shared_ptr<const Playback> playback) {
  ticker_.stop();
  playback_ = std::move(playback);
  now_ = playback_->span().from;
  speed_index_ = natural_speed(*playback_);
  selected_job_ = no_attempt;
  owners_ = Owners(playback_->run().history, natural_colouring(playback_->run().history));
  Q_EMIT run_changed();
  Q_EMIT pace_changed();
  Q_EMIT time_changed();
}

void ViewState::seek(Seconds moment) {
  if (!playback_) return;
  now_ = std::clamp(moment, playback_->span().from, playback_->span().to);
  Q_EMIT time_changed();
}

void ViewState::seek_start() { seek(never * -1); }

void ViewState::seek_next_event() {
  if (!playback_) return;
  set_playing(false);
  seek(playback_->next_event(now_));
}

void ViewState::set_playing(bool play) {
  if (!playback_ || play == playing()) return;
  if (play) {
    if (now_ >= playback_->span().to) seek_start();
    since_tick_.start();
    ticker_.start();
  } else {
    ticker_.stop();
  }
  Q_EMIT pace_changed();
}

void ViewState::set_speed_index(int index) {
  speed_index_ = std::clamp(index, 0, static_cast<int>(speeds.size()) - 1);
  Q_EMIT pace_changed();
}

void ViewState::tick() {
  const double elapsed = static_cast<double>(since_tick_.nsecsElapsed()) / 1e9;
  since_tick_.start();
  seek(now_ + speed().per_second * elapsed);
  if (now_ >= playback_->span().to) set_playing(false);
}

void ViewState::select_job(AttemptId job) {
  selected_job_ = job;
  Q_EMIT selection_changed();
}

void ViewState::set_theme(bool dark, int em) {
  if (dark == theme_.dark && em == theme_.em) return;
  theme_ = make_theme(dark, em);
  Q_EMIT look_changed();
}

void ViewState::colour_by(ColourBy by) {
  if (!playback_) return;
  owners_ = Owners(playback_->run().history, by);
  Q_EMIT look_changed();
}

}  // namespace twinrack::gui
