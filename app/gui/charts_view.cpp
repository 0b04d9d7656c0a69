#include "app/gui/charts_view.hpp"

#include <QMouseEvent>
#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "app/gui/descriptions.hpp"

namespace twinrack::gui {
namespace {

constexpr int pixels_per_point = 2;

struct Resource {
  const char* name;
  const StepCurve* allocated;
  double to_percent;
  QColor colour;
};

/// Those that the cluster has and counts.
std::vector<Resource> resources_of(const Playback& playback, const Theme& theme) {
  std::vector<Resource> resources;
  const auto add = [&](const char* name, const StepCurve& curve, std::int64_t capacity, const QColor& colour) {
    if (capacity > 0) resources.push_back({name, &curve, 100 / static_cast<double>(capacity), colour});
  };
  const Tres& capacity = playback.capacity();
  add("CPUs", playback.curves().cpus, capacity.cpus, theme.cpus);
  if (playback.run().cluster.slurm.memory_is_consumable) {
    add("Memory", playback.curves().memory, capacity.memory.value, theme.memory);
  }
  add("GPUs", playback.curves().gpus, capacity.gpus, theme.gpus);
  return resources;
}

QList<QPointF> points_of(const StepCurve& curve, double scale, Interval span, const QRectF& plot) {
  const int buckets = std::max(1, static_cast<int>(plot.width()) / pixels_per_point);
  const Seconds width = (span.to - span.from) / buckets;
  QList<QPointF> points;
  for (const double mean : curve.means(span, buckets)) {
    const Seconds middle = span.from + width * (static_cast<double>(points.size()) + 0.5);
    points.emplace_back(middle.value, std::max(0.0, mean * scale));
  }
  return points;
}

ChartImage::Axis time_axis(const Playback& playback, double width, double em) {
  const Interval span = playback.span();
  const Calendar& calendar = playback.run().calendar;
  const Seconds least_step = (span.to - span.from) * (7.5 * em / width);
  const Seconds steps[] = {Seconds{1},  Seconds{5}, Seconds{15}, minute,   minute * 2, minute * 5, minute * 15,
                           minute * 30, hour,       hour * 3,    hour * 6, hour * 12,  day,        day * 2};
  const auto* const listed = std::ranges::find_if(steps, [&](Seconds step) { return step >= least_step; });
  const Seconds step = listed != std::end(steps) ? *listed : week * std::ceil(least_step / week);
  const char* const pattern = step < minute ? "%T" : step < day ? "%a %H:%M" : step < week ? "%a %d %b" : "%d %b %Y";
  ChartImage::Axis axis{span.from.value, span.to.value};
  const Seconds epoch{static_cast<double>(calendar.epoch)};
  const Seconds unit = std::min(step, day);
  const Seconds first = unit * std::ceil((epoch + span.from) / unit) - epoch;
  // A label that is closer to the end would be cut off.
  const auto count = static_cast<int>(std::floor((span.to - least_step / 4 - first) / step)) + 1;
  for (int i = 0; i < count; ++i) {
    const Seconds tick = first + step * i;
    axis.ticks.push_back({tick.value, to_qt(calendar.format(tick, pattern))});
  }
  return axis;
}

/// From 0 to `top`, with a little room beyond so that a line along either edge is not cut.
ChartImage::Axis value_axis(double top, int parts, std::string_view unit, const QRectF& plot) {
  const double room = 2 * top / plot.height();
  ChartImage::Axis axis{-room, top + room};
  for (int i = 0; i <= parts; ++i) {
    const double at = top * i / parts;
    axis.ticks.push_back({at, to_qt(fmt::format("{}{}", grouped(std::llround(at)), unit))});
  }
  return axis;
}

/// The least of 1, 2, 4, 6, 8, 10, 20... that is no less than `value`.
double rounded_up(double value) {
  const double power = std::pow(10, std::floor(std::log10(std::max(1.0, value))));
  return value <= power * (1 + 1e-9) ? power : 2 * power * std::ceil(value / power / 2 - 1e-9);
}

QRectF heading_of(const ChartImage& chart, double em) {
  return {chart.plot.left(), chart.plot.top() - 1.9 * em, chart.plot.width(), 1.7 * em};
}

}  // namespace

ChartsView::ChartsView(ViewState& state) : state_(state) {
  setAccessibleName("Utilisation and queue length");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setCursor(Qt::PointingHandCursor);
  connect(&state, &ViewState::run_changed, this, &ChartsView::forget_charts);
  connect(&state, &ViewState::look_changed, this, &ChartsView::forget_charts);
  connect(&state, &ViewState::time_changed, this, [this] { update(); });
}

void ChartsView::forget_charts() {
  charts_.reset();
  update();
}

const ChartImage& ChartsView::utilisation() { return charts().utilisation; }

const ChartImage& ChartsView::queue_length() { return charts().queue_length; }

const ChartsView::Charts& ChartsView::charts() {
  if (charts_ && charts_->image.devicePixelRatio() == devicePixelRatio()) return *charts_;
  const Playback& playback = *state_.playback();
  const Theme& theme = state_.theme();
  const double em = theme.em;
  auto& [used, queue, card, image] = charts_.emplace();
  const double gap = std::round(0.7 * em);
  card = QRectF(rect()).adjusted(gap, 0, -gap, -gap);
  const QRectF both(card.adjusted(4.6 * em, 2.2 * em, -1.5 * em, -2 * em).toRect());
  const double between = std::round(2.2 * em);
  used.plot = both.adjusted(0, 0, 0, -between - std::round(0.3 * (both.height() - between)));
  queue.plot = both.adjusted(0, used.plot.height() + between, 0, 0);

  for (const Resource& resource : resources_of(playback, theme)) {
    const QList<QPointF> points = points_of(*resource.allocated, resource.to_percent, playback.span(), used.plot);
    used.lines.insert(used.lines.begin(), {resource.name, resource.colour, points, used.lines.empty()});
  }
  queue.lines = {{"Pending", theme.queue, points_of(playback.curves().pending, 1, playback.span(), queue.plot), true}};
  used.x = queue.x = time_axis(playback, both.width(), em);
  used.x.labelled = false;
  used.y = value_axis(100, used.plot.height() > 10 * em ? 4 : 2, "%", used.plot);
  const double top = rounded_up(std::ranges::max(queue.lines[0].points, {}, &QPointF::y).y());
  queue.y = value_axis(top, queue.plot.height() > 5 * em && top > 1 ? 2 : 1, "", queue.plot);

  image = QPixmap(size() * devicePixelRatio());
  image.setDevicePixelRatio(devicePixelRatio());
  image.fill(theme.page);
  Canvas canvas(&image, theme, text_cache_);
  canvas.card(card);
  for (const ChartImage* chart : {&used, &queue})
    canvas.drawPixmap(0, 0, chart->render(size(), devicePixelRatio(), theme));
  return *charts_;
}

std::vector<std::string> ChartsView::legend() const {
  std::vector<std::string> entries;
  for (const Resource& resource : resources_of(*state_.playback(), state_.theme())) {
    entries.push_back(
        fmt::format("{} {:.0f}%", resource.name, resource.allocated->at(state_.now()) * resource.to_percent));
  }
  entries.push_back("Pending " + grouped(std::llround(state_.playback()->curves().pending.at(state_.now()))));
  return entries;
}

void ChartsView::paint_headings(Canvas& canvas) {
  const double em = canvas.em;
  const std::vector<std::string> entries = legend();
  auto entry = entries.begin();
  const auto paint_heading = [&](const ChartImage& chart, std::string_view title, std::string_view unit) {
    QRectF rest = heading_of(chart, em);
    canvas.caption(rest, title, unit);
    rest.setLeft(rest.left() + 22 * em);
    for (const ChartImage::Line& line : chart.lines | std::views::reverse) {
      canvas.rounded({rest.left(), rest.center().y() - 0.15 * em, 1.3 * em, 0.3 * em}, 0.15 * em, line.colour);
      canvas.label(rest.adjusted(1.7 * em, 0, 0, 0), *entry++, TextStyle::SmallStrong, canvas.theme.text);
      rest.setLeft(rest.left() + 10 * em);
    }
  };
  paint_heading(utilisation(), "Utilisation", "% of the cluster allocated");
  paint_heading(queue_length(), "Queue length", "jobs");
}

void ChartsView::paintEvent(QPaintEvent* /*event*/) {
  if (state_.playback() == nullptr) return;
  const Charts& shown = charts();
  const Theme& theme = state_.theme();
  Canvas canvas(this, theme, text_cache_);
  canvas.drawPixmap(0, 0, shown.image);
  QColor veil = theme.card;
  veil.setAlphaF(0.62F);
  for (const ChartImage* chart : {&shown.utilisation, &shown.queue_length}) {
    const QRectF& plot = chart->plot;
    const double x = plot.left() + plot.width() * (state_.now().value - chart->x.from) / (chart->x.to - chart->x.from);
    canvas.fillRect(QRectF(QPointF(x, plot.top()), plot.bottomRight()).toRect(), veil);
    canvas.setPen(QPen(theme.accent, 2));
    canvas.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()));
  }
  paint_headings(canvas);
}

void ChartsView::resizeEvent(QResizeEvent* /*event*/) { forget_charts(); }

void ChartsView::mousePressEvent(QMouseEvent* event) { mouseMoveEvent(event); }

void ChartsView::mouseMoveEvent(QMouseEvent* event) {
  if (state_.playback() == nullptr || !event->buttons().testFlag(Qt::LeftButton)) return;
  const ChartImage& chart = utilisation();
  state_.seek({std::lerp(chart.x.from, chart.x.to, (event->position().x() - chart.plot.left()) / chart.plot.width())});
}

}  // namespace twinrack::gui
