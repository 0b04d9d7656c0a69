#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/report/charts/chart.hpp"

namespace twinrack::report {

/// Lengths in a drawing are such that text is this high.
inline constexpr double text_height = 12;

/// A chart laid out as plain shapes, in the order in which they are painted.
struct Drawing {
  struct Point {
    double x = 0, y = 0;
  };
  enum class Kind : std::uint8_t { Line, DashedLine, Area, Dot, Text, BoldText };
  enum class Anchor : std::uint8_t { Start, Middle, End };
  struct Shape {
    Kind kind = Kind::Line;
    Ink ink = Ink::Text;
    std::vector<Point> points;  ///< Text has one, on its baseline.
    double size = 1;            ///< A line's width, or a dot's radius.
    std::string text;           ///< Plain. For any shape but text, what to show under the pointer.
    Anchor anchor = Anchor::Start;
  };

  double width = 0, height = 0;
  std::vector<Shape> shapes;

  void line(Ink ink, Point from, Point to, double size = 1) { shapes.push_back({Kind::Line, ink, {from, to}, size}); }
  void box(Ink ink, Point from, Point to, std::string hint = "") {
    shapes.push_back({Kind::Area, ink, {from, {to.x, from.y}, to, {from.x, to.y}}, 0, std::move(hint)});
  }
  void write(Ink ink, Point at, std::string text, Anchor anchor = Anchor::Start, Kind kind = Kind::Text) {
    shapes.push_back({kind, ink, {at}, 0, std::move(text), anchor});
  }
};

/// Without its title. The height follows from what it shows.
Drawing draw(const Chart& chart, double width);

/// As 0xRRGGBB, on a white page.
std::uint32_t colour_of(Ink ink);

}  // namespace twinrack::report
