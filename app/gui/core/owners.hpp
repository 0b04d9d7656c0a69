#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/analysis/actual_use.hpp"

namespace twinrack::gui {

enum class ColourBy : std::uint8_t { Account, User, Partition, Efficiency };
inline constexpr auto colour_by_names = std::to_array<std::string_view>({"account", "user", "partition", "efficiency"});

/// Who gets which colour. The accounts, users or partitions that hold the most CPU time get one each, and the rest
/// share the last. By efficiency, the slots are bands of it.
class Owners {
public:
  static constexpr int most_named = 7;

  Owners() = default;
  /// Those that `earlier` names keep their slots, so that a rerun does not change the colours.
  Owners(const History& history, ColourBy by, const Owners* earlier = nullptr);
  Owners(const History& history, const ActualUse& use);

  ColourBy by() const { return by_; }
  /// From 0 to most_named.
  int slot_of(AttemptId attempt) const { return slots_[attempt]; }
  /// One for each slot in use, such as "physics" and "12 others".
  const std::vector<std::string>& labels() const { return labels_; }

private:
  ColourBy by_ = ColourBy::User;
  std::vector<Symbol> named_;
  std::vector<std::string> labels_;
  std::vector<std::uint8_t> slots_;
};

}  // namespace twinrack::gui
