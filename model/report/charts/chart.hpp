#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/base/calendar.hpp"
#include "model/study/estimate.hpp"

/// What a chart shows, apart from how it is drawn. The page and the window draw the same ones.
namespace twinrack::report {

/// The first seven are Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
enum class Ink : std::uint8_t { Blue, Orange, Green, Pink, Sky, Vermilion, Yellow, Purple, Text, Muted, Faint, Grid };
/// Lines take the first so many in turn; yellow is too pale for one.
inline constexpr int series_inks = 6;

struct Axis {
  enum class Unit : std::uint8_t { Number, Share, Duration, Date };
  std::string label;
  Unit unit = Unit::Number;
  bool from_zero = true;
  std::optional<double> most;  ///< The end of the axis, where it has a natural one.
  Calendar calendar;           ///< For dates.
};

/// A dashed line across the chart.
struct Goal {
  double value = 0;
  std::string label;
};

/// One value on each line, as a bar or as a dot with its interval.
struct RowChart {
  struct Row {
    std::string label;
    std::optional<study::Estimate> value;  ///< Nothing for a heading.
    std::string text;                      ///< The value in words, beside it.
    Ink ink = Ink::Blue;
  };
  Axis axis;
  std::vector<Row> rows;
  bool bars = false;
  std::optional<Goal> goal;
};

struct XyChart {
  struct Point {
    double x = 0;
    study::Estimate y;
    std::string label;  ///< Beside it, if there is room.
    std::string hint;   ///< Under the pointer.
  };
  /// Areas stack, and share their x.
  enum class Style : std::uint8_t { Dots, Line, Steps, Area };
  struct Series {
    std::string name;
    Ink ink = Ink::Blue;
    Style style = Style::Line;
    std::vector<Point> points;
  };
  Axis x, y;
  std::vector<Series> series;
  std::optional<Goal> goal;
};

struct Chart {
  std::string title;  ///< The one question that it answers.
  std::variant<RowChart, XyChart> content;
};

}  // namespace twinrack::report
