#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/scheduler/history.hpp"

namespace twinrack::gui {

enum class ColourBy : std::uint8_t { Account, User };

/// Who gets which colour: the accounts or users that hold the most CPU time get one each, and the rest share the last.
class Owners {
public:
  static constexpr int most_named = 7;

  Owners() = default;
  Owners(const History& history, ColourBy by);

  ColourBy by() const { return by_; }
  /// From 0 to most_named.
  int slot_of(const Attempt& attempt) const;
  /// One for each slot in use, such as "physics" and "12 others".
  const std::vector<std::string>& labels() const { return labels_; }

private:
  Symbol owner_of(const Attempt& attempt) const { return by_ == ColourBy::Account ? attempt.account : attempt.user; }

  ColourBy by_ = ColourBy::User;
  std::vector<Symbol> named_;
  std::vector<std::string> labels_;
};

/// By account, unless all jobs have the same one.
ColourBy natural_colouring(const History& history);

}  // namespace twinrack::gui
