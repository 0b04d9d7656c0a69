#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>
#include <array>
#include <memory>

#include "app/gui/owners.hpp"
#include "app/gui/theme.hpp"
#include "model/analysis/playback.hpp"

namespace twinrack::gui {

struct Speed {
  Seconds per_second;
  const char* label;
};

inline constexpr std::array<Speed, 11> speeds{{{Seconds{1}, "real time"},
                                               {Seconds{5}, "5 s/s"},
                                               {Seconds{20}, "20 s/s"},
                                               {minute, "1 min/s"},
                                               {minute * 5, "5 min/s"},
                                               {minute * 10, "10 min/s"},
                                               {minute * 30, "30 min/s"},
                                               {hour, "1 h/s"},
                                               {hour * 6, "6 h/s"},
                                               {day, "1 d/s"},
                                               {week, "7 d/s"}}};

/// What all views share: the run, one clock, one selection and one look. Views draw from it and change it, and never
/// talk to each other.
class ViewState : public QObject {
  Q_OBJECT

public:
  ViewState();

  /// Null until a run is open.
  const Playback* playback() const { return playback_.get(); }
  /// Pauses at the run's start, at a speed that suits it.
  void show(std::shared_ptr<const Playback> playback);

  Seconds now() const { return now_; }
  /// Stays within the run.
  void seek(Seconds moment);
  void seek_start();
  void seek_next_event();

  bool playing() const { return ticker_.isActive(); }
  /// Playing from the end starts again.
  void set_playing(bool play);
  int speed_index() const { return speed_index_; }
  const Speed& speed() const { return speeds.at(speed_index_); }
  void set_speed_index(int index);

  AttemptId selected_job() const { return selected_job_; }
  void select_job(AttemptId job);

  const Theme& theme() const { return theme_; }
  void set_theme(bool dark, int em);
  const Owners& owners() const { return owners_; }
  void colour_by(ColourBy by);

Q_SIGNALS:
  void run_changed();
  void time_changed();
  /// Play, pause or speed.
  void pace_changed();
  void selection_changed();
  /// The theme or the owners' colours.
  void look_changed();

private:
  void tick();

  std::shared_ptr<const Playback> playback_;
  Seconds now_;
  int speed_index_ = 0;
  AttemptId selected_job_ = no_attempt;
  Theme theme_;
  Owners owners_;
  QTimer ticker_;
  QElapsedTimer since_tick_;
};

}  // namespace twinrack::gui
