#pragma once

#include <span>
#include <unordered_set>
#include <vector>

#include "model/formats/logs/sacct_layout.hpp"
#include "model/workload/job.hpp"

namespace twinrack::sacct {

/// sacct does not escape its delimiter, so a job named "a|b" has a cell too many. This finds the columns that the
/// extra cells belong to: the choice that leaves dates, numbers and states in the columns that hold such things.
class Aligner {
public:
  explicit Aligner(const Layout& layout)
      : columns_(layout.columns), splits_lists_(layout.delimiter == "," || layout.delimiter == " ") {}

  /// Remembers the users, accounts and partitions of jobs whose rows needed no aligning, to settle later doubts.
  void learn(std::span<const Job> jobs);

  /// Joins `cells`, which lie in one text and are at least as many as the columns, into one for each column.
  /// False, and nothing changed, if every way to do so leaves some column with a value that it cannot hold.
  bool align(Cells& cells) const;

private:
  int cost_to_open(Column column, std::string_view cell) const;

  std::span<const Column> columns_;
  bool splits_lists_;  ///< The delimiter also occurs in host lists, TRES or states, and not only in free text.
  std::unordered_set<std::size_t> known_names_;  ///< Hashes of column and name.
};

}  // namespace twinrack::sacct
