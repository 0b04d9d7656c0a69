#include "app/gui/window/transport_bar.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QMouseEvent>
#include <QSlider>
#include <QStyle>
#include <QToolButton>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/descriptions.hpp"
#include "app/gui/core/widgets.hpp"

namespace twinrack::gui {
namespace {

constexpr int scrubber_steps = 100'000;

/// A click takes the handle to the pointer, as in a media player, where QSlider would move it a page.
class JumpSlider : public QSlider {
public:
  JumpSlider(const char* name, const char* accessible_name, int last) : QSlider(Qt::Horizontal) {
    setObjectName(name);
    setAccessibleName(accessible_name);
    setRange(0, last);
    setFocusPolicy(Qt::TabFocus);
  }

protected:
  void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
  void mouseMoveEvent(QMouseEvent* event) override {
    if (!event->buttons().testFlag(Qt::LeftButton)) return;
    const int handle = fontInfo().pixelSize();
    setValue(QStyle::sliderValueFromPosition(0, maximum(), event->pos().x() - handle / 2, width() - handle));
  }
};

/// Shapes in a square of side 10. Fonts cannot be relied on for these symbols.
QIcon icon_of(std::initializer_list<QPolygonF> shapes, const QColor& colour) {
  constexpr int side = 80;
  QPixmap image(side, side);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setWindow(0, 0, 10, 10);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  for (const QPolygonF& shape : shapes) painter.drawPolygon(shape);
  painter.end();
  return image;
}

QPolygonF bar_at(double left) { return QRectF(left, 1.5, 2, 7); }
QPolygonF triangle(double base, double tip) { return QPolygonF({{base, 1}, {tip, 5}, {base, 9}}); }

QToolButton* new_transport_button(const char* name, const QString& accessible_name, const QString& key) {
  QToolButton* const button = new_tool_button(name, accessible_name);
  button->setToolTip(QString("%1 (%2)").arg(accessible_name, key));
  return button;
}

}  // namespace

TransportBar::TransportBar(ViewState& state)
    : state_(state),
      start_(new_transport_button("start", "To the start", "Home")),
      play_(new_transport_button("play", "Play or pause", "Space")),
      next_(new_transport_button("next", "Next event", "N")),
      speed_(new JumpSlider("speed", "Speed", static_cast<int>(speeds.size()) - 1)),
      scrubber_(new JumpSlider("scrubber", "Time", scrubber_steps)),
      speed_label_(new_label("speed-label")),
      clock_(new_label("clock")),
      date_(new_label("date")) {
  speed_->setPageStep(1);
  speed_->setToolTip("Speed (+ and -)");
  scrubber_->setSingleStep(scrubber_steps / 500);
  scrubber_->setPageStep(scrubber_steps / 20);
  clock_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  auto* const row = new QHBoxLayout(this);
  row->setContentsMargins({});
  for (QWidget* part : std::initializer_list<QWidget*>{start_, play_, next_, speed_, speed_label_, clock_, date_}) {
    row->addWidget(part);
  }
  row->addWidget(scrubber_, 1);

  connect(start_, &QToolButton::clicked, &state, &ViewState::seek_start);
  connect(play_, &QToolButton::clicked, this, [this] { state_.set_playing(!state_.playing()); });
  connect(next_, &QToolButton::clicked, &state, &ViewState::seek_next_event);
  connect(speed_, &QSlider::valueChanged, &state, &ViewState::set_speed_index);
  connect(scrubber_, &QSlider::valueChanged, this, [this](int step) {
    if (state_.playback() == nullptr) return;
    const Interval span = state_.span();
    state_.seek(span.from + (span.to - span.from) * step / scrubber_steps);
  });
  connect(&state, &ViewState::look_changed, this, &TransportBar::show_look);
  connect(&state, &ViewState::pace_changed, this, &TransportBar::show_pace);
  connect(&state, &ViewState::time_changed, this, &TransportBar::show_time);
  show_look();
}

void TransportBar::show_look() {
  const Theme& theme = state_.theme();
  start_->setIcon(icon_of({bar_at(1), triangle(9, 3)}, theme.text));
  next_->setIcon(icon_of({triangle(1, 7), bar_at(7)}, theme.text));
  for (QToolButton* button : {start_, play_, next_}) button->setIconSize(QSize(theme.em, theme.em) * 1.3);
  // Fixed sizes keep the bar still, and spare it a new layout each frame, as the text changes.
  const auto fix_size = [&](QLabel* label, TextStyle style, const char* widest) {
    label->setFixedSize(QFontMetrics(theme.font(style)).horizontalAdvance(widest), theme.em * 12 / 5);
  };
  fix_size(speed_label_, TextStyle::Small, "30 min/s  ");
  fix_size(clock_, TextStyle::Large, "Wed 00:00 ");
  fix_size(date_, TextStyle::Small, " 30 May 2000  ");
  speed_->setFixedWidth(7 * theme.em);
  layout()->setSpacing(theme.em / 2);
  show_pace();
}

void TransportBar::show_pace() {
  const QColor ink = ink_on(state_.theme().accent);
  play_->setIcon(state_.playing() ? icon_of({bar_at(2), bar_at(6)}, ink) : icon_of({triangle(2, 9)}, ink));
  play_->setAccessibleDescription(state_.playing() ? "Playing" : "Paused");
  const QSignalBlocker quiet(speed_);
  speed_->setValue(state_.speed_index());
  speed_->setAccessibleDescription(state_.speed().label);
  speed_label_->setText(state_.speed().label);
}

void TransportBar::show_time() {
  if (!state_.run()) return;
  const Playback& playback = *state_.playback();
  clock_->setText(to_qt(clock_text(playback.run(), state_.now())));
  const bool is_forecast = state_.present() && state_.now() > *state_.present();
  date_->setText(is_forecast ? "forecast" : to_qt(playback.run().calendar.format(state_.now(), "%d %b %Y")));
  const QSignalBlocker quiet(scrubber_);
  const Interval span = state_.span();
  scrubber_->setValue(qRound((state_.now() - span.from) / (span.to - span.from) * scrubber_steps));
}

}  // namespace twinrack::gui
