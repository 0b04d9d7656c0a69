#include "app/gui/charts/chart_frame.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack::gui {
namespace {

constexpr double sample_width = 1.4;  ///< In em, with the gap after it.

void paint_sample(Canvas& canvas, QPointF left, const Series& series) {
  using Style = Series::Style;
  const double em = canvas.em;
  if (series.style == Style::Stacked || series.style == Style::Bars || series.style == Style::Dots) {
    canvas.rounded({left + QPointF(0.2, -0.4) * em, QSizeF(0.8, 0.8) * em},
                   (series.style == Style::Dots ? 0.4 : 0.15) * em, series.colour);
    return;
  }
  QPen pen(series.colour, 0.22 * em, Qt::SolidLine, Qt::FlatCap);
  if (series.style == Style::Dashed) pen.setDashPattern({2, 1});
  canvas.setPen(pen);
  canvas.drawLine(left, left + QPointF(1.1 * em, 0));
}

}  // namespace

ChartFrame::ChartFrame(Canvas& canvas, const Chart& chart, const QRectF& card, std::optional<double> left_margin)
    : chart_(&chart), card_(card) {
  const double em = canvas.em;
  // The corner is left for a button.
  heading_ = {card.left() + 0.7 * em, card.top() + 0.25 * em, card.width() - 2.8 * em, 1.6 * em};
  double labels = 0;
  for (const Axis::Tick& tick : chart.y.ticks) labels = std::max(labels, canvas.width_of(tick.label, TextStyle::Small));
  const double left =
      left_margin ? *left_margin * em : std::clamp(labels + 1.2 * em, 4 * em, std::max(4 * em, 0.4 * card.width()));
  const double top = place_legend(canvas) + 0.6 * em;
  const double bottom = card.bottom() - (chart.x.title.empty() ? 1.8 : 3.2) * em;
  plot_ = QRectF(card.left() + left, top, std::max(em, card.width() - left - em), std::max(em, bottom - top)).toRect();
}

double ChartFrame::place_legend(Canvas& canvas) {
  const double em = canvas.em;
  const double line_height = 1.25 * em;
  double total = 0;
  for (const Series& series : chart_->series) {
    if (series.name.empty()) continue;
    const double name = std::min(canvas.width_of(series.name, TextStyle::Small), 16 * em) + 1;
    // Room for the widest value, so that the legend stands still as values change.
    const double value =
        !series.value_at
            ? 0
            : 0.3 * em + std::max(canvas.width_of(chart_->y.text(chart_->y.to), TextStyle::SmallStrong),
                                  canvas.width_of(chart_->y.text(0.888 * chart_->y.to), TextStyle::SmallStrong));
    legend_.push_back({&series, {0, 0, name, line_height}, {0, 0, value, line_height}});
    total += name + value + (sample_width + 0.6) * em;
  }
  const double title =
      canvas.width_of(chart_->title, TextStyle::Strong) + canvas.width_of(chart_->unit, TextStyle::Small) + 2 * em;
  const bool beside_title = title + total <= heading_.width();
  QPointF next =
      beside_title ? QPointF(heading_.right() - total, heading_.center().y() - line_height / 2) : heading_.bottomLeft();
  for (Entry& entry : legend_) {
    const double width = sample_width * em + entry.name.width() + entry.value.width();
    if (next.x() + width > card_.right() - 0.3 * em && next.x() > heading_.left())
      next = {heading_.left(), next.y() + line_height};
    entry.name.moveTopLeft(next + QPointF(sample_width * em, 0));
    entry.value.moveTopLeft(entry.name.topRight() + QPointF(0.25 * em, 0));
    next.rx() += width + 0.6 * em;
  }
  return legend_.empty() ? heading_.bottom() : std::max(heading_.bottom(), next.y() + line_height);
}

QPointF ChartFrame::position(QPointF value) const {
  return {plot_.left() + plot_.width() * chart_->x.part(value.x()),
          plot_.bottom() - plot_.height() * chart_->y.part(value.y())};
}

void ChartFrame::paint(Canvas& canvas) const {
  canvas.card(card_);
  canvas.caption(heading_, chart_->title, chart_->unit);
  for (const Entry& entry : legend_) {
    paint_sample(canvas, {entry.name.left() - sample_width * canvas.em, entry.name.center().y()}, *entry.series);
    canvas.label(entry.name, entry.series->name, TextStyle::Small, canvas.theme.muted);
  }
  paint_axes(canvas);
  if (!chart_->series.empty() || chart_->remark.empty()) return;
  QRectF room(0, 0, canvas.width_of(chart_->remark, TextStyle::Small) + 2 * canvas.em, 2.4 * canvas.em);
  room.moveCenter(plot_.center());
  room &= plot_;
  canvas.fillRect(room.toRect(), canvas.theme.card);
  canvas.label(room, chart_->remark, TextStyle::Small, canvas.theme.muted, Qt::AlignHCenter);
}

void ChartFrame::paint_axes(Canvas& canvas) const {
  const Theme& theme = canvas.theme;
  const double em = canvas.em;
  const bool has_bars = std::ranges::count(chart_->series, Series::Style::Bars, &Series::style) > 0;
  const double apart = plot_.height() / std::max(1.0, static_cast<double>(chart_->y.ticks.size()) - (has_bars ? 0 : 1));
  const auto stride = static_cast<std::size_t>(std::ceil((has_bars ? 0.85 : 1.1) * em / apart));
  for (std::size_t i = 0; i < chart_->y.ticks.size(); ++i) {
    const double y = std::round(position({chart_->x.from, chart_->y.ticks[i].at}).y());
    if (!has_bars) canvas.fillRect(QRectF(plot_.left(), y, plot_.width(), 1), theme.empty);
    if (i % stride != 0) continue;
    canvas.label({QPointF(card_.left() + 0.3 * em, y - em), QPointF(plot_.left() - 0.45 * em, y + em)},
                 chart_->y.ticks[i].label, TextStyle::Small, theme.muted, Qt::AlignRight);
  }
  double taken = card_.left();
  for (const Axis::Tick& tick : chart_->x.ticks) {
    const double x = std::round(position({tick.at, chart_->y.from}).x());
    canvas.fillRect(QRectF(x, plot_.top(), 1, plot_.height()), theme.empty);
    const double width = canvas.width_of(tick.label, TextStyle::Small) + 1;
    const double left = std::min(x - width / 2, card_.right() - 0.3 * em - width);
    if (left < taken + 0.4 * em) continue;
    taken = left + canvas.label({left, plot_.bottom() + 0.25 * em, width, 1.3 * em}, tick.label, TextStyle::Small,
                                theme.muted);
  }
  if (!chart_->x.title.empty())
    canvas.label({plot_.left(), plot_.bottom() + 1.6 * em, plot_.width(), 1.3 * em}, chart_->x.title, TextStyle::Small,
                 theme.muted, Qt::AlignHCenter);
}

void ChartFrame::paint_values(Canvas& canvas, double x) const {
  for (const Entry& entry : legend_) {
    if (entry.series->value_at)
      canvas.label(entry.value.adjusted(0, 0, 0.5 * canvas.em, 0), chart_->y.text(entry.series->value_at(x)),
                   TextStyle::SmallStrong, canvas.theme.text);
  }
}

}  // namespace twinrack::gui
