#pragma once

#include <QWidget>

#include "app/gui/core/view_state.hpp"

class QLabel;
class QSlider;
class QToolButton;

namespace twinrack::gui {

/// To start, play, next event, the speed, the clock and the scrubber.
class TransportBar : public QWidget {
  Q_OBJECT

public:
  explicit TransportBar(ViewState& state);

private:
  void show_look();
  void show_pace();
  void show_time();

  ViewState& state_;
  QToolButton *start_, *play_, *next_;
  QSlider *speed_, *scrubber_;
  QLabel *speed_label_, *clock_, *date_;
};

}  // namespace twinrack::gui
