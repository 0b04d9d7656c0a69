#include "model/demand/week_shift.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack {
namespace {

/// Keeps a copy from arriving in the same second as its original, or as another copy.
constexpr Seconds longest_offset = minute * 30;

}  // namespace

WeekShift::WeekShift(Interval period, Calendar calendar)
    : period_(period), length_(period.to - period.from >= week * 2 ? week : day) {
  for (int slot = 0; slot < slot_of(period.to); ++slot) {
    const bool is_weekend = length_ == day && calendar.format(period.from + day * (slot + 0.5), "%u") >= "6";
    const std::size_t kind = is_weekend ? 1 : 0;
    slots_.push_back({kind, kinds_[kind].size()});
    kinds_[kind].push_back(slot);
  }
}

int WeekShift::slot_of(Seconds moment) const { return static_cast<int>((moment - period_.from) / length_); }

Seconds WeekShift::moved(Seconds moment, std::uint64_t draw) const {
  if (const int slot = slot_of(moment); slot < std::ssize(slots_)) {
    const std::vector<int>& alike = kinds_[slots_[slot].kind];
    const std::size_t step = alike.size() < 2 ? 0 : 1 + (draw >> 32U) % (alike.size() - 1);
    moment += length_ * (alike[(slots_[slot].rank + step) % alike.size()] - slot);
  }
  const Seconds whole = period_.to - period_.from;
  moment +=
      Seconds{std::ceil(std::min(longest_offset, whole / 4).value * (static_cast<std::uint32_t>(draw) * 0x1p-32))};
  return moment > period_.to ? std::max(period_.from, moment - whole) : moment;
}

}  // namespace twinrack
