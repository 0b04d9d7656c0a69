#include "app/gui/charts/time_chart.hpp"

#include <algorithm>
#include <utility>

#include "app/gui/core/descriptions.hpp"

namespace twinrack::gui {

void paint_time_marks(Canvas& canvas, const ViewState& state, const QRectF& plot, float veil) {
  const Theme& theme = canvas.theme;
  const Interval range = state.range();
  const auto from = [&](Seconds moment) {
    const double part = std::clamp((moment - range.from) / (range.to - range.from), 0.0, 1.0);
    return QRect(plot.adjusted(part * plot.width(), 0, 0, 0).toRect());
  };
  const auto mark = [&](Seconds moment, int width, const QColor& colour) {
    if (moment >= range.from && moment <= range.to)
      canvas.fillRect(QRectF(from(moment).left() - (width > 1 ? 1 : 0), plot.top(), width, plot.height()), colour);
  };
  QColor shade = theme.card;
  shade.setAlphaF(veil);
  if (veil > 0) canvas.fillRect(from(state.now()), shade);
  if (const auto present = state.present()) {
    shade = theme.reserved;
    shade.setAlphaF(0.3F);
    canvas.fillRect(from(*present), QBrush(shade, Qt::FDiagPattern));
    mark(*present, 2, theme.reserved);
    canvas.label_if_it_fits(QRectF(from(*present)).adjusted(0.4 * canvas.em, 0, 0, 1.4 * canvas.em - plot.height()),
                            "forecast", TextStyle::SmallStrong, theme.reserved);
  }
  mark(state.now(), 2, theme.accent);
  if (state.hovered()) mark(*state.hovered(), 1, theme.text);
}

TimeChart::TimeChart(ViewState& state, ChartMaker make) : ChartWidget(state), make_(std::move(make)) {
  connect(&state, &ViewState::range_changed, this, &TimeChart::outdate);
  for (const auto signal : {&ViewState::time_changed, &ViewState::hover_changed}) {
    connect(&state, signal, this, [this] {
      if (is_over_time_) update();
    });
  }
}

void TimeChart::renew() {
  if (!state_.run()) return;
  constexpr int pixels_per_point = 3;
  Chart made = make_({state_, std::max(2, width() / pixels_per_point)});
  is_over_time_ = made.x.ticks.empty();
  if (is_over_time_)
    made.x = time_axis(state_.run()->run().calendar, state_.range(), width() / (6.0 * state_.theme().em) - 0.7);
  set_chart(std::move(made));
}

std::vector<std::string> TimeChart::legend() {
  std::vector<std::string> entries;
  for (const Series& series : chart().series) {
    if (series.value_at)
      entries.push_back(series.name + ' ' +
                        chart().y.text(series.value_at(state_.hovered().value_or(state_.now()).value)));
  }
  return entries;
}

void TimeChart::paint_over(Canvas& canvas, const ChartFrame& frame) {
  if (!is_over_time_) return ChartWidget::paint_over(canvas, frame);
  paint_time_marks(canvas, state_, frame.plot(), 0);
  frame.paint_values(canvas, state_.hovered().value_or(state_.now()).value);
  if (!pointer() || !state_.hovered()) return;
  const std::string when = clock_text(state_.run()->run(), *state_.hovered());
  QRectF tag(0, frame.plot().bottom() + 0.25 * canvas.em, canvas.width_of(when, TextStyle::SmallStrong) + canvas.em,
             1.3 * canvas.em);
  tag.moveLeft(std::min(pointer()->x() - tag.width() / 2, width() - tag.width() - 2));
  canvas.rounded(tag, 0.3 * canvas.em, canvas.theme.text);
  canvas.label(tag, when, TextStyle::SmallStrong, canvas.theme.card, Qt::AlignHCenter);
}

std::optional<Seconds> TimeChart::moment_at(QPointF point) {
  const QRectF area = plot();
  if (!is_over_time_) return std::nullopt;
  return Seconds{chart().x.value(std::clamp((point.x() - area.left()) / area.width(), 0.0, 1.0))};
}

void TimeChart::pointed(std::optional<QPointF> point) {
  state_.hover(point && plot().contains(*point) ? moment_at(*point) : std::nullopt);
  update();
}

void TimeChart::clicked(QPointF point, Qt::MouseButton button) {
  if (button == Qt::LeftButton) dragged(point, point, point);
}

void TimeChart::dragged(QPointF start, QPointF /*from*/, QPointF to) {
  if (const auto moment = moment_at(to); moment && start.y() >= plot().top()) state_.seek(*moment);
}

void TimeChart::wheeled(double factor, QPointF point, Qt::KeyboardModifiers /*keys*/) {
  if (const auto moment = moment_at(point)) state_.zoom(factor, *moment);
}

}  // namespace twinrack::gui
