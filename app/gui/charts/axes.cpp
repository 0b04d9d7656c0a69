#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/gui/charts/chart.hpp"
#include "model/base/quantity_text.hpp"

namespace twinrack::gui {
namespace {

Axis stepped_axis(double top, double step, std::function<std::string(double)> text) {
  const int parts = std::max(1, static_cast<int>(std::ceil(top / step - 1e-6)));
  Axis axis{.to = step * parts, .text = std::move(text)};
  for (int i = 0; i <= parts; ++i) {
    // Where whole things are counted, half a step would repeat its neighbour.
    if (std::string label = axis.text(step * i); axis.ticks.empty() || label != axis.ticks.back().label)
      axis.ticks.push_back({step * i, std::move(label)});
  }
  return axis;
}

}  // namespace

double Axis::part(double value) const {
  return logarithmic ? std::log(value / from) / std::log(to / from) : (value - from) / (to - from);
}

double Axis::value(double part) const {
  return logarithmic ? from * std::pow(to / from, part) : std::lerp(from, to, part);
}

Axis value_axis(double top, std::function<std::string(double)> text, int parts) {
  if (!(top > 0)) top = 1;
  return stepped_axis(top, report::round_step(top / parts), std::move(text));
}

Axis duration_axis(Seconds top, int parts) {
  Axis axis = stepped_axis(top.value, report::round_time_step(top / parts).value,
                           [](double seconds) { return format_duration({seconds}); });
  axis.column = "seconds";
  return axis;
}

Axis logarithmic_axis(double least, double most, std::function<std::string(double)> text) {
  const int first = static_cast<int>(std::floor(std::log10(least)));
  const int last = std::max(first + 1, static_cast<int>(std::ceil(std::log10(most))));
  Axis axis{.from = std::pow(10, first), .to = std::pow(10, last), .text = std::move(text), .logarithmic = true};
  for (int power = first; power <= last; ++power)
    axis.ticks.push_back({std::pow(10, power), axis.text(std::pow(10, power))});
  return axis;
}

Axis category_axis(const std::vector<std::string>& names) {
  Axis axis{.from = std::max(1.0, static_cast<double>(names.size())) - 0.5, .to = -0.5};
  for (const std::string& name : names) axis.ticks.push_back({static_cast<double>(axis.ticks.size()), name});
  axis.text = [names](double place) { return names.at(std::lround(place)); };
  return axis;
}

Axis time_axis(const Calendar& calendar, Interval range, double most_ticks) {
  return {.from = range.from.value,
          .to = range.to.value,
          .ticks = report::date_ticks(calendar, range, most_ticks),
          .column = "time_s",
          .text = [calendar](double moment) { return calendar.format({moment}, "%F %T"); }};
}

}  // namespace twinrack::gui
