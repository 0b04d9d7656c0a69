#pragma once

#include <QColor>
#include <QList>
#include <QPointF>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/calendar.hpp"
#include "model/report/charts/ticks.hpp"

/// A chart as plain data. ChartWidget shows one, and chart_export.hpp saves one.
namespace twinrack::gui {

struct Series {
  enum class Style : std::uint8_t {
    Line,
    Dashed,
    Area,     ///< A line over a tint.
    Stacked,  ///< On top of the stacked series before it, which has the same x.
    Dots,
    Bars,  ///< Level: x is the length, and y the place, 0, 1, 2... Several series stand side by side.
  };

  std::string name;  ///< Empty to stay out of the legend.
  QColor colour;
  Style style = Style::Line;
  QList<QPointF> points;
  /// For the legend of a chart over time: the value at one moment, where `points` are means.
  std::function<double(double)> value_at;
  /// What pointing at each point says. By default, its two values.
  std::vector<std::string> notes;
};

struct Axis {
  using Tick = report::Tick;

  double from = 0, to = 1;
  std::vector<Tick> ticks;
  std::string title;                        ///< Drawn under the x axis. That of y is in the chart's heading.
  std::string column;                       ///< What the numbers are, with their unit, for CSV: "time_s".
  std::function<std::string(double)> text;  ///< A value in words.
  bool logarithmic = false;

  /// 0 at `from` and 1 at `to`.
  double part(double value) const;
  double value(double part) const;
};

struct Chart {
  std::string title, unit;
  std::vector<Series> series;  ///< From the back to the front.
  Axis x, y;
  std::string remark;  ///< Shown in the place of the series, if there are none.
};

/// From 0 to at least `top`, in round steps. It has about `parts` of them.
Axis value_axis(double top, std::function<std::string(double)> text, int parts = 4);
/// Of seconds, in round minutes, hours or days.
Axis duration_axis(Seconds top, int parts = 4);
/// Whole powers of ten.
Axis logarithmic_axis(double least, double most, std::function<std::string(double)> text);
/// For bars: the first name is at the top.
Axis category_axis(const std::vector<std::string>& names);
/// With at most `most_ticks` dates.
Axis time_axis(const Calendar& calendar, Interval range, double most_ticks);

}  // namespace twinrack::gui
