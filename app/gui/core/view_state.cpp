#include "app/gui/core/view_state.hpp"

#include <algorithm>
#include <utility>

namespace twinrack::gui {

ViewState::ViewState() : theme_(make_theme({}, Theme{}.em)) {
  constexpr int tick_milliseconds = 16;
  ticker_.setInterval(tick_milliseconds);
  ticker_.setTimerType(Qt::PreciseTimer);
  connect(&ticker_, &QTimer::timeout, this, &ViewState::tick);
}

void ViewState::show(SharedRun run) {
  ticker_.stop();
  range_ = span_ = run->playback.span();
  now_ = span_.from;
  present_ = hovered_ = std::nullopt;
  const auto slower =
      std::ranges::count_if(speeds, [&](const Speed& speed) { return speed.per_second <= run->natural_pace; });
  speed_index_ = std::max(0, static_cast<int>(slower) - 1);
  selected_job_ = no_attempt;
  selected_node_.reset();
  Q_EMIT opened();
  replace(std::move(run), nullptr);
  Q_EMIT pace_changed();
}

void ViewState::replace(SharedRun run, SharedRun baseline) {
  carry_selection_to(run->run());
  run_ = std::move(run);
  baseline_ = std::move(baseline);
  const Interval own = run_->playback.span();
  const Interval other = baseline_ ? baseline_->playback.span() : own;
  set_span({std::min({own.from, other.from, now_}), std::max({own.to, other.to, now_})});
  Q_EMIT run_changed();
  Q_EMIT range_changed();
  Q_EMIT selection_changed();
  Q_EMIT time_changed();
}

void ViewState::set_span(Interval span) {
  const bool shows_all = range_.from == span_.from && range_.to == span_.to;
  span_ = span;
  const Seconds width = std::min(range_.to - range_.from, span.to - span.from);
  const Seconds from = std::max(span.from, std::min(range_.from, span.to - width));
  range_ = shows_all ? span : Interval{from, from + width};
}

void ViewState::carry_selection_to(const Run& run) {
  if (selected_node_) selected_node_ = run.cluster.find_node(run_->run().cluster.nodes[*selected_node_].name);
  if (selected_job_ == no_attempt) return;
  const Attempt& old = run_->playback.attempt(std::exchange(selected_job_, no_attempt));
  for (AttemptId id = 0; id < std::ssize(run.history.attempts); ++id) {
    const Attempt& job = run.history.attempts[id];
    if (job.id == old.id && job.user == old.user && (job.number <= old.number || job.submit <= now_))
      selected_job_ = id;
  }
}

void ViewState::seek(Seconds moment) {
  if (!run_) return;
  now_ = std::clamp(moment, span_.from, span_.to);
  if (now_ < range_.from || now_ > range_.to) {
    const Seconds width = range_.to - range_.from;
    set_range({now_ - width * 0.1, now_ + width * 0.9});
  }
  Q_EMIT time_changed();
}

void ViewState::advance_to(Seconds moment) {
  if (run_ && moment > span_.to && moment != never) {
    set_span({span_.from, moment});
    Q_EMIT range_changed();
  }
  seek(moment);
}

void ViewState::seek_start() { seek(never * -1); }

void ViewState::seek_next_event() {
  if (!run_) return;
  set_playing(false);
  seek(run_->playback.next_event(now_));
}

void ViewState::set_present(std::optional<Seconds> moment) {
  present_ = moment;
  Q_EMIT look_changed();
}

void ViewState::set_playing(bool play) {
  if (!run_ || play == playing()) return;
  if (play) {
    if (now_ >= span_.to) seek_start();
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
  if (now_ >= span_.to) set_playing(false);
}

void ViewState::set_range(Interval range) {
  const Seconds width = range.to - range.from;
  const Seconds from = std::max(span_.from, std::min(range.from, span_.to - width));
  range_ = width >= span_.to - span_.from ? span_ : Interval{from, from + width};
  Q_EMIT range_changed();
}

void ViewState::zoom(double factor, Seconds about) {
  constexpr Seconds narrowest{1};
  factor = std::min(factor, (range_.to - range_.from) / narrowest);
  set_range({about - (about - range_.from) / factor, about + (range_.to - about) / factor});
}

void ViewState::pan(double part) {
  const Seconds by = (range_.to - range_.from) * part;
  set_range({range_.from + by, range_.to + by});
}

void ViewState::hover(std::optional<Seconds> moment) {
  if (std::exchange(hovered_, moment) != moment) Q_EMIT hover_changed();
}

void ViewState::select_job(AttemptId job) {
  selected_job_ = job;
  selected_node_.reset();
  Q_EMIT selection_changed();
  if (job != no_attempt) Q_EMIT selected();
}

void ViewState::select_node(NodeId node) {
  selected_job_ = no_attempt;
  selected_node_ = node;
  Q_EMIT selection_changed();
  Q_EMIT selected();
}

void ViewState::set_theme(Look look, int em) {
  if (look == theme_.look && em == theme_.em) return;
  theme_ = make_theme(look, em);
  Q_EMIT look_changed();
}

void ViewState::colour_by(ColourBy by) {
  colour_by_ = by;
  Q_EMIT look_changed();
}

}  // namespace twinrack::gui
