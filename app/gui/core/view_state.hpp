#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>
#include <array>
#include <optional>

#include "app/gui/core/run_data.hpp"
#include "app/gui/core/theme.hpp"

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

/// What all views share: the run, one clock, one time range, one selection and one look. Views draw from it and change
/// it, and never talk to each other.
class ViewState : public QObject {
  Q_OBJECT

public:
  ViewState();

  /// Null until a run is open.
  const SharedRun& run() const { return run_; }
  const Playback* playback() const { return run_ ? &run_->playback : nullptr; }
  /// The same scene without the what-if. Null if there is no what-if.
  const SharedRun& baseline() const { return baseline_; }
  /// Another scene. Pauses at its start, at a speed that suits it.
  void show(SharedRun run);
  /// The same scene, changed. The clock, the range and the selection stay.
  void replace(SharedRun run, SharedRun baseline);

  /// All the time there is to see: that of both runs, and any that the clock was taken on to.
  Interval span() const { return span_; }
  Seconds now() const { return now_; }
  /// Stays within the span.
  void seek(Seconds moment);
  /// Makes the span longer if need be: time can pass on a cluster where nothing happens.
  void advance_to(Seconds moment);
  void seek_start();
  void seek_next_event();
  /// Where a live cluster's record ends and its forecast begins. `show` clears it.
  std::optional<Seconds> present() const { return present_; }
  void set_present(std::optional<Seconds> moment);

  bool playing() const { return ticker_.isActive(); }
  /// Playing from the end starts again.
  void set_playing(bool play);
  int speed_index() const { return speed_index_; }
  const Speed& speed() const { return speeds.at(speed_index_); }
  void set_speed_index(int index);

  /// The part of the span that the timeline and the charts show. It turns the page when the clock leaves it.
  Interval range() const { return range_; }
  void set_range(Interval range);
  /// Above 1 is closer.
  void zoom(double factor, Seconds about);
  /// By a part of its width.
  void pan(double part);
  /// The moment under the pointer, which every track marks.
  std::optional<Seconds> hovered() const { return hovered_; }
  void hover(std::optional<Seconds> moment);

  /// A job or a node, never both.
  AttemptId selected_job() const { return selected_job_; }
  std::optional<NodeId> selected_node() const { return selected_node_; }
  void select_job(AttemptId job);
  void select_node(NodeId node);

  const Theme& theme() const { return theme_; }
  void set_theme(Look look, int em);
  const Owners& owners() const { return run_->owners(colour_by_.value_or(run_->natural_colouring())); }
  /// Nothing until the user has chosen.
  std::optional<ColourBy> chosen_colouring() const { return colour_by_; }
  void colour_by(ColourBy by);

Q_SIGNALS:
  /// Another scene is about to be shown.
  void opened();
  void run_changed();
  void time_changed();
  /// Play, pause or speed.
  void pace_changed();
  void range_changed();
  void hover_changed();
  void selection_changed();
  /// The user has chosen a job or a node.
  void selected();
  /// The theme, the owners' colours, or the present.
  void look_changed();

private:
  void tick();
  void carry_selection_to(const Run& run);
  void set_span(Interval span);

  SharedRun run_, baseline_;
  Interval span_{{}, minute}, range_ = span_;
  Seconds now_;
  std::optional<Seconds> present_, hovered_;
  int speed_index_ = 0;
  AttemptId selected_job_ = no_attempt;
  std::optional<NodeId> selected_node_;
  Theme theme_;
  std::optional<ColourBy> colour_by_;
  QTimer ticker_;
  QElapsedTimer since_tick_;
};

}  // namespace twinrack::gui
