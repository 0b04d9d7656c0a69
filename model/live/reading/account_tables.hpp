#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/live/reading/observation.hpp"

namespace twinrack::live {

/// From the first line that holds `key_column`. Cells lose their blanks, and a tree's indents become a ParentName.
Table read_table(std::string_view text, std::string_view key_column);
/// As sacctmgr prints one, with `key_column` first. Nothing for a table without rows.
std::string table_text(const Table& table, const std::string& key_column);

/// One table of associations with their limits, usage and default accounts. Any of the three may be partial, since a
/// site can hide each.
Table merge_associations(const Table& shares, const Table& associations, const Table& users);
/// Adds those that only jobs show, with one share and no limits, and gives how many they are.
int add_associations_of(std::span<const ObservedJob> jobs, Table& associations);

}  // namespace twinrack::live
