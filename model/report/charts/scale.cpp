#include "model/report/charts/scale.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "model/report/charts/drawing.hpp"

namespace twinrack::report {
namespace {

constexpr double letter_width = text_height * 0.6;

/// What the ticks count in, and its name.
std::pair<double, std::string_view> tick_unit(Axis::Unit unit, double largest) {
  if (unit == Axis::Unit::Share) return {0.01, "%"};
  if (unit != Axis::Unit::Duration) return {1, ""};
  if (largest > (day * 4).value) return {day.value, " d"};
  if (largest > (hour * 2).value) return {hour.value, " h"};
  if (largest > (minute * 2).value) return {minute.value, " min"};
  return {1, " s"};
}

bool starts_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80; }

}  // namespace

Scale::Scale(const Axis& axis, const std::vector<double>& values, double most_ticks) {
  if (!values.empty()) {
    low_ = std::ranges::min(values);
    high_ = axis.most.value_or(std::ranges::max(values));
  }
  if (axis.from_zero) {
    low_ = std::min(low_, 0.0);
    high_ = std::max(high_, 0.0);
  }
  if (high_ - low_ <= std::abs(high_) * 1e-9) {
    const double room = axis.unit == Axis::Unit::Share ? 0.01 : 1;
    low_ == 0 ? high_ += room : low_ -= std::max(room, std::abs(low_) / 10);
  }
  most_ticks = std::max(most_ticks, 2.0);
  if (axis.unit == Axis::Unit::Date) {
    ticks_ = date_ticks(axis.calendar, {{low_}, {high_}}, most_ticks);
    return;
  }
  const auto [unit, name] = tick_unit(axis.unit, std::max(std::abs(low_), std::abs(high_)));
  const double step = round_step((high_ - low_) / unit / most_ticks) * unit;
  const double first = std::floor(low_ / step + 1e-9);
  const double last = axis.most ? std::floor(high_ / step + 1e-9) : std::ceil(high_ / step - 1e-9);
  low_ = first * step;
  high_ = std::max(high_, last * step);
  for (int i = 0; i <= last - first; ++i) {
    const double value = (first + i) * step;
    const std::string number = step / unit >= 1
                                   ? fmt::to_string(fmt::group_digits(std::llround(std::abs(value) / unit)))
                                   : fmt::format("{:.6g}", std::abs(value) / unit);
    ticks_.push_back({value, value == 0 ? "0" : fmt::format("{}{}{}", value < 0 ? "−" : "", number, name)});
  }
}

void add_extent(std::vector<double>& values, const study::Estimate& estimate) {
  values.insert(values.end(),
                {estimate.value, estimate.low.value_or(estimate.value), estimate.high.value_or(estimate.value)});
}

double width_of(std::string_view text) {
  return letter_width * static_cast<double>(std::ranges::count_if(text, starts_letter));
}

std::string shortened(std::string_view text, double width) {
  if (width_of(text) <= width) return std::string(text);
  const auto half = static_cast<std::size_t>(std::max(1.0, (width / letter_width - 1) / 2));
  std::size_t head = std::min(half, text.size());
  std::size_t tail = text.size() - head;
  while (head > 0 && head < text.size() && !starts_letter(text[head])) --head;
  while (tail < text.size() && !starts_letter(text[tail])) ++tail;
  return fmt::format("{}…{}", text.substr(0, head), text.substr(tail));
}

}  // namespace twinrack::report
