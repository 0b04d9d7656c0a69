#include "model/report/charts/drawing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/report/charts/scale.hpp"

namespace twinrack::report {
namespace {

using enum Drawing::Kind;
using enum Drawing::Anchor;
using Point = Drawing::Point;

constexpr double line_height = 20;
constexpr double to_baseline = text_height * 0.35;  ///< From the middle of a line of text.
constexpr double gap = 8;
constexpr double room_for_a_tick = 90;
constexpr double dot_radius = 4;

/// Grid lines from `top` to `bottom`, with the ticks and the label below. Gives the height that the drawing then has.
double draw_x_axis(Drawing& drawing, const Axis& axis, const Scale& scale, double top, double bottom, double middle) {
  for (const auto& [value, text] : scale.ticks()) {
    const double x = scale(value);
    drawing.line(value == 0 && axis.unit != Axis::Unit::Date ? Ink::Muted : Ink::Grid, {x, top}, {x, bottom + 3});
    drawing.write(Ink::Muted, {std::min(x, drawing.width - width_of(text) / 2), bottom + line_height - 3}, text,
                  Middle);
  }
  if (axis.label.empty()) return bottom + line_height + 2;
  drawing.write(Ink::Muted, {middle, bottom + 2 * line_height - 5}, shortened(axis.label, drawing.width * 0.7), Middle);
  return bottom + 2 * line_height;
}

Drawing draw_content(const RowChart& chart, double width) {
  Drawing drawing{width};
  std::vector<double> values;
  double labels = 0;
  double texts = 0;
  for (const RowChart::Row& row : chart.rows) {
    if (row.value) add_extent(values, *row.value);
    labels = std::max(labels, width_of(row.label));
    texts = std::max(texts, width_of(row.text));
  }
  if (chart.goal) values.push_back(chart.goal->value);
  labels = std::min(labels, width * 0.36);
  const double left = labels + 3 * gap;
  const double right = width - std::min(texts, width * 0.3) - 2 * gap;
  Scale scale(chart.axis, values, (right - left) / room_for_a_tick * 1.4);
  scale.place(left, right);
  const double top = chart.goal ? line_height : 0;
  const double bottom = top + line_height * static_cast<double>(chart.rows.size());
  drawing.height = draw_x_axis(drawing, chart.axis, scale, top, bottom, (left + right) / 2);
  if (chart.goal) {
    const double x = scale(chart.goal->value);
    drawing.shapes.push_back({DashedLine, Ink::Text, {{x, top - 3}, {x, bottom}}});
    drawing.write(Ink::Text, {x, top - gap}, chart.goal->label, Middle);
  }

  const bool has_headings = std::ranges::any_of(chart.rows, [](const RowChart::Row& row) { return !row.value; });
  double y = top - line_height / 2;
  for (const RowChart::Row& row : chart.rows) {
    y += line_height;
    drawing.write(Ink::Text, {row.value && has_headings ? gap : 0, y + to_baseline}, shortened(row.label, labels),
                  Start, row.value ? Text : BoldText);
    if (!row.value) continue;
    drawing.write(Ink::Text, {width, y + to_baseline}, shortened(row.text, width * 0.3), End);
    const auto& [value, low, high] = *row.value;
    const std::string hint = row.label + ": " + row.text;
    if (chart.bars) drawing.box(row.ink, {scale(0), y - 6}, {scale(value), y + 6}, hint);
    if (low && high)
      drawing.line(chart.bars ? Ink::Text : row.ink, {scale(*low), y}, {scale(*high), y}, chart.bars ? 1.5 : 2);
    if (!chart.bars) drawing.shapes.push_back({Dot, row.ink, {{scale(value), y}}, dot_radius, hint});
  }
  return drawing;
}

class Plot {
public:
  Plot(const XyChart& chart, double width)
      : chart_(chart), x_(chart.x, x_values(), width / room_for_a_tick), y_(chart.y, y_values(), 5), drawing_{width} {}

  Drawing draw() {
    const double width = drawing_.width;
    double left = width_of("1,000") + 2 * gap;  // So that most charts line up.
    for (const Tick& tick : y_.ticks()) left = std::max(left, width_of(tick.label) + 2 * gap);
    const double right = width - 2 * gap;
    const double top = line_height + gap;
    const bool is_over_time = chart_.x.unit == Axis::Unit::Date;
    const double bottom = top + std::min(width, 800.0) * (is_over_time ? 0.2 : 0.27);
    x_.place(left, right);
    y_.place(bottom, top);
    drawing_.write(Ink::Muted, {0, text_height}, shortened(chart_.y.label, width));
    for (const auto& [value, text] : y_.ticks()) {
      drawing_.line(value == 0 ? Ink::Muted : Ink::Grid, {left, y_(value)}, {right, y_(value)});
      drawing_.write(Ink::Muted, {left - gap, y_(value) + to_baseline}, text, End);
    }
    drawing_.height = draw_x_axis(drawing_, chart_.x, x_, top, bottom, (left + right) / 2);
    if (const std::optional<Goal>& goal = chart_.goal) {
      drawing_.shapes.push_back({DashedLine, Ink::Text, {{left, y_(goal->value)}, {right, y_(goal->value)}}});
      drawing_.write(Ink::Text, {right - 3, y_(goal->value) - 5}, goal->label, End);
    }
    for (const XyChart::Series& series : chart_.series)
      series.style == XyChart::Style::Area ? stack(series) : trace(series);
    // The last series matter most, so their labels get the room.
    for (auto series = chart_.series.rbegin(); series != chart_.series.rend(); ++series) label(*series, left);
    if (std::ranges::any_of(chart_.series, [](const XyChart::Series& series) { return !series.name.empty(); }))
      draw_legend(left);
    return std::move(drawing_);
  }

private:
  std::vector<double> x_values() const {
    std::vector<double> values;
    for (const XyChart::Series& series : chart_.series) {
      for (const XyChart::Point& point : series.points) values.push_back(point.x);
    }
    return values;
  }

  std::vector<double> y_values() const {
    std::vector<double> values;
    if (chart_.goal) values.push_back(chart_.goal->value);
    for (const XyChart::Series& series : chart_.series) {
      for (const XyChart::Point& point : series.points) add_extent(values, point.y);
    }
    return values;
  }

  void stack(const XyChart::Series& series) {
    stacked_.resize(series.points.size());
    std::vector<Point> outline(2 * stacked_.size());
    for (std::size_t i = 0; i < stacked_.size(); ++i) {
      outline[outline.size() - 1 - i] = {x_(series.points[i].x), y_(stacked_[i])};
      stacked_[i] += series.points[i].y.value;
      outline[i] = {x_(series.points[i].x), y_(stacked_[i])};
    }
    drawing_.shapes.push_back({Area, series.ink, std::move(outline), 0, series.name});
  }

  void trace(const XyChart::Series& series) {
    std::vector<Point> path;
    for (const XyChart::Point& point : series.points) {
      if (series.style == XyChart::Style::Steps && !path.empty()) path.push_back({x_(point.x), path.back().y});
      path.push_back({x_(point.x), y_(point.y.value)});
    }
    if (series.style != XyChart::Style::Dots) drawing_.shapes.push_back({Line, series.ink, std::move(path), 1.5});
    for (const XyChart::Point& point : series.points) {
      const double x = x_(point.x);
      if (point.y.low && point.y.high) drawing_.line(series.ink, {x, y_(*point.y.low)}, {x, y_(*point.y.high)});
      const double radius = series.points.size() == 1 ? dot_radius * 1.4 : series.points.size() > 30 ? 2.5 : 3.5;
      drawing_.shapes.push_back({Dot, series.ink, {{x, y_(point.y.value)}}, radius, point.hint});
    }
  }

  void label(const XyChart::Series& series, double left) {
    for (const XyChart::Point& point : series.points) {
      if (point.label.empty()) continue;
      const std::string text = shortened(point.label, drawing_.width * 0.45);
      const double length = width_of(text);
      // Below and to the left, where a frontier has nothing.
      Point at{x_(point.x) - gap / 2 - length, y_(point.y.value) + text_height + 2};
      const bool to_the_left = at.x > left;
      if (!to_the_left) at = {x_(point.x) + gap, y_(point.y.value) - gap * 0.7};
      const auto collides = [&](const std::pair<Point, double>& other) {
        return std::abs(other.first.y - at.y) < text_height && at.x < other.first.x + other.second &&
               other.first.x < at.x + length;
      };
      if (std::ranges::any_of(labels_, collides)) continue;
      labels_.emplace_back(at, length);
      drawing_.write(Ink::Text, {to_the_left ? at.x + length : at.x, at.y}, text, to_the_left ? End : Start);
    }
  }

  void draw_legend(double left) {
    Point at{left, drawing_.height + line_height / 2};
    for (const XyChart::Series& series : chart_.series) {
      const std::string name = shortened(series.name, drawing_.width * 0.6);
      const double length = 2 * gap + width_of(name);
      if (at.x > left && at.x + length > drawing_.width) at = {left, at.y + line_height};
      drawing_.box(series.ink, {at.x, at.y - 5}, {at.x + 11, at.y + 6});
      drawing_.write(Ink::Text, {at.x + 2 * gap, at.y + to_baseline}, name);
      at.x += length + gap;
    }
    drawing_.height = at.y + line_height / 2;
  }

  const XyChart& chart_;
  Scale x_, y_;
  Drawing drawing_;
  std::vector<double> stacked_;
  std::vector<std::pair<Point, double>> labels_;  ///< Where each begins, and its length.
};

Drawing draw_content(const XyChart& chart, double width) { return Plot(chart, width).draw(); }

}  // namespace

Drawing draw(const Chart& chart, double width) {
  return std::visit([&](const auto& content) { return draw_content(content, width); }, chart.content);
}

std::uint32_t colour_of(Ink ink) {
  constexpr auto colours = std::to_array<std::uint32_t>({0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00,
                                                         0xe6d636, 0x8a63d2, 0x18212e, 0x667385, 0xb4bdca, 0xdfe4eb});
  return colours.at(static_cast<std::size_t>(ink));
}

}  // namespace twinrack::report
