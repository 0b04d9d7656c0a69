#include "model/live/reading/account_tables.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/formats/text_file.hpp"
#include "model/workload/job_list.hpp"

namespace twinrack::live {
namespace {

using AssociationKey = std::array<std::string, 3>;

std::string cell_of(const Table::Row& row, const std::string& column) {
  const auto found = row.find(column);
  return found == row.end() ? "" : found->second;
}

AssociationKey key_of(const Table::Row& row) {
  return {cell_of(row, "Account"), cell_of(row, "User"), cell_of(row, "Partition")};
}

}  // namespace

Table read_table(std::string_view text, std::string_view key_column) {
  Table table;
  std::vector<std::string_view> header;
  std::vector<std::pair<std::size_t, std::string>> path;  // From root to the last account, each with its indent.
  for_each_line(text, [&](std::string_view line, int /*number*/) {
    const std::vector<std::string_view> cells = split_outside_brackets(line, "|");
    if (header.empty()) {
      if (cells.size() > 1 && std::ranges::count(cells, key_column) > 0) header = cells;
      return;
    }
    if (cells.size() != header.size()) return;
    Table::Row& row = table.rows.emplace_back();
    std::size_t indent = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!trimmed(cells[i]).empty() && !is_one_of(header[i], "Cluster Lineage Comment Description"))
        row.emplace(header[i], trimmed(cells[i]));
      if (header[i] == "Account") indent = cells[i].find_first_not_of(' ');
    }
    if (!row.contains("Account") || row.contains("User")) return;
    while (!path.empty() && path.back().first >= indent) path.pop_back();
    if (!path.empty()) row["ParentName"] = path.back().second;
    path.emplace_back(indent, row["Account"]);
  });
  return table;
}

std::string table_text(const Table& table, const std::string& key_column) {
  if (table.rows.empty()) return "";
  std::set<std::string> others{key_column == "Account" ? "User" : "Priority"};
  for (const Table::Row& row : table.rows) {
    for (const auto& [column, cell] : row) others.insert(column);
  }
  others.erase(key_column);
  std::string text = fmt::format("{}|{}\n", key_column, fmt::join(others, "|"));
  for (const Table::Row& row : table.rows) {
    text += cell_of(row, key_column);
    for (const std::string& column : others) text += '|' + cell_of(row, column);
    text += '\n';
  }
  return text;
}

Table merge_associations(const Table& shares, const Table& associations, const Table& users) {
  Table merged;
  std::map<AssociationKey, std::size_t> places;
  for (const Table* table : {&shares, &associations}) {
    for (const Table::Row& row : table->rows) {
      const auto [place, is_new] = places.try_emplace(key_of(row), merged.rows.size());
      Table::Row& into = is_new ? merged.rows.emplace_back() : merged.rows[place->second];
      for (const auto& [column, cell] : row) into.try_emplace(column == "RawShares" ? "Share" : column, cell);
    }
  }
  // Where usage is private, sshare lists a user without the accounts above.
  std::ranges::stable_partition(merged.rows, [](const Table::Row& row) { return !row.contains("User"); });
  std::map<std::string, std::string> defaults;
  for (const Table::Row& row : users.rows) defaults.emplace(cell_of(row, "User"), cell_of(row, "Def Acct"));
  for (Table::Row& row : merged.rows) {
    if (const auto usual = defaults.find(cell_of(row, "User")); usual != defaults.end())
      row["DefaultAccount"] = usual->second;
  }
  return merged;
}

int add_associations_of(std::span<const ObservedJob> jobs, Table& associations) {
  std::map<AssociationKey, std::size_t> places;
  for (const Table::Row& row : associations.rows) places.emplace(key_of(row), places.size());
  const std::size_t known = associations.rows.size();
  for (const ObservedJob& job : jobs) {
    const std::string& account = job.account.str();
    const std::string& user = job.user.str();
    const auto first = places.lower_bound({account, user, ""});
    const bool is_listed = first != places.end() && first->first[0] == account && first->first[1] == user;
    if (account.empty() || (account + user + job.qos.str()).find('|') != std::string::npos) continue;
    if (!is_listed) {
      places[{account, user, ""}] = associations.rows.size();
      associations.rows.push_back({{"Account", account}, {"User", user}});
    }
    // That Slurm took the job shows that its QOS is allowed, where the list of those cannot be seen.
    std::string& allowed = associations.rows[places.lower_bound({account, user, ""})->second]["QOS"];
    const std::string addition = '+' + job.qos.str() + ',';
    if (!job.qos.empty() && (allowed.empty() || allowed.ends_with(',')) && allowed.find(addition) == std::string::npos)
      allowed += addition;
  }
  return static_cast<int>(associations.rows.size() - known);
}

}  // namespace twinrack::live
