#pragma once

#include <QWidget>

#include "app/gui/view_state.hpp"

class QLabel;
class QSlider;
class QToolButton;

namespace twinrack::gui {

/// To start, play, next event, the speed, the clock and the scrubber, with their keys.
class TransportBar : public QWidget {
  Q_OBJECT

public:
  explicit TransportBar(ViewState& state);

private:
  void add_keys();
  void show_look();
  void show_pace();
  void show_time();

  ViewState& state_;
  QToolButton *start_, *play_, *next_;
  QSlider *speed_, *scrubber_;
  QLabel *speed_label_, *clock_, *date_;
};

}  // namespace twinrack::gui
