#pragma once

#include <QObject>
#include <optional>

#include "app/gui/core/view_state.hpp"

namespace twinrack::gui {

/// Takes the window's clock over the time that a command took, in a few seconds of play, and then stops it.
class ClockDriver : public QObject {
  Q_OBJECT

public:
  explicit ClockDriver(ViewState& state);

  /// If the command `submits` at once, that second is played slowly, so that the job is seen on its way.
  void play(Interval when, bool submits);
  /// Goes to the end at once.
  void finish();
  /// Leaves the clock where it is, and says nothing.
  void abandon();
  bool is_active() const { return when_.has_value(); }

Q_SIGNALS:
  void finished();

private:
  void follow_clock();
  void choose_speed();

  ViewState& state_;
  std::optional<Interval> when_;
  std::optional<Seconds> slow_until_;
  int own_speed_ = 0;  ///< The person's, which comes back afterwards.
};

}  // namespace twinrack::gui
