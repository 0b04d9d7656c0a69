#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/commands/command_line.hpp"
#include "model/workload/job.hpp"

/// The values that scontrol and scancel take. Each function throws CommandError for one it cannot read.
namespace twinrack {

/// Whether `word` is `name`, or at least `shortest` of its first letters, in any letter case.
bool abbreviates(std::string_view word, std::string_view name, std::size_t shortest);

/// "KEY=VALUE", "KEY+=VALUE" or "KEY-=VALUE". It refers to the word it was read from.
struct Setting {
  std::string_view key, value;
  int sign = 0;

  bool is(std::string_view name, std::size_t shortest) const { return abbreviates(key, name, shortest); }
  [[noreturn]] void refuse_value(std::string_view expected) const;
  /// Lists the keys that `what`, such as "a node", does take.
  [[noreturn]] void refuse_key(std::string_view what, std::initializer_list<std::string_view> known) const;
  /// In whole minutes.
  Seconds time_limit() const;
};

std::vector<Setting> read_settings(std::span<const std::string> words);

/// A host list or ALL, in ascending order.
std::vector<NodeId> find_nodes(std::string_view list, const Cluster& cluster);
const Partition& find_partition(std::string_view name, const Cluster& cluster);
void append_job_ids(std::string_view list, std::vector<JobId>& ids);

/// "alice,bob", or `none`.
std::string joined_names(const std::vector<Symbol>& names, std::string_view none = "");

}  // namespace twinrack
