#include "model/formats/platform/resize.hpp"

#include <algorithm>
#include <cstdint>
#include <unordered_set>

#include <fmt/core.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform/node_groups.hpp"
#include "model/formats/platform/slurm_values.hpp"

namespace twinrack {
namespace {

using Names = std::vector<std::string>;
using NameSet = std::unordered_set<std::string>;

Names names_in(const Document& group) { return read_node_names(Field(group, "nodes." + group.key)); }

/// Counts on from `last`, past the names that are in use.
Names new_names(const Document& groups, const Document& group, const Names& old, std::size_t count) {
  const bool is_numbered = group.find("names") == nullptr;
  std::string prefix = numbered_prefix(group.key);
  std::string digits = "0";
  if (!old.empty()) {
    const std::string& last = *std::ranges::max_element(old, node_name_less);
    prefix = last.substr(0, last.find_last_not_of("0123456789") + 1);
    digits = prefix.size() < last.size() ? last.substr(prefix.size()) : "1";
  }
  NameSet taken;
  for (const Document& other : groups.children) {
    if (is_numbered && &other == &group) continue;
    for (std::string& name : names_in(other)) {
      if (name.starts_with(prefix)) taken.insert(std::move(name));
    }
  }
  Names added;
  for (std::uint64_t number = to_number<std::uint32_t>(digits).value_or(0); added.size() < count;) {
    std::string name = fmt::format("{}{:0{}}", prefix, ++number, digits.size());
    if (!taken.contains(name)) added.push_back(std::move(name));
  }
  return added;
}

void write_names(Document& group, const Names& names, Location where) {
  const std::string prefix = numbered_prefix(group.key);
  if (group.find("names") == nullptr && (names.empty() || names.back() == prefix + std::to_string(names.size()))) {
    group.set("count", Document::of(std::to_string(names.size()), where));
  } else {
    group.erase("count");
    group.set("names", Document::of(compress_hostlist(names), where));
  }
}

void write_list(Document& list, const Names& names) {
  list.kind = Document::Kind::Scalar;
  list.children.clear();
  list.scalar = compress_hostlist(names);
}

void drop_from(Document* list, const NameSet& dropped) {
  if (list == nullptr) return;
  Names names = read_hostlist(Field(*list, list->key));
  if (std::erase_if(names, [&](const std::string& name) { return dropped.contains(name); }) > 0)
    write_list(*list, names);
}

void drop_everywhere(Document& platform, const NameSet& dropped, bool are_counted) {
  drop_from(platform.find("down"), dropped);
  for (Document* holders : {platform.find("partitions"), platform.find("switches")}) {
    if (holders == nullptr) continue;
    for (Document& holder : holders->children) {
      drop_from(holder.find("nodes"), dropped);
      // An exclusion may outlive nodes that are named by a count, and holds again if they come back.
      if (!are_counted) drop_from(holder.find("exclude"), dropped);
    }
  }
}

/// `holders` are the partitions, or the switches. Those that name the group, or ALL, follow it by themselves.
void add_beside_last(Document* holders, const Names& old, const Names& added) {
  if (holders == nullptr) return;
  std::vector<std::pair<Document*, Names>> lists;
  NameSet held;
  for (Document& holder : holders->children) {
    Document* const list = holder.find("nodes");
    if (list == nullptr) continue;
    const Names& names = lists.emplace_back(list, read_hostlist(Field(*list, list->key))).second;
    held.insert(names.begin(), names.end());
  }
  const auto last =
      std::find_if(old.rbegin(), old.rend(), [&](const std::string& name) { return held.contains(name); });
  if (last == old.rend()) return;
  for (auto& [list, names] : lists) {
    const auto place = std::ranges::find(names, *last);
    if (place == names.end()) continue;
    names.insert(std::next(place), added.begin(), added.end());
    write_list(*list, names);
  }
}

/// Whether a list takes in all of the group, so that its last node is held even if no host list names it.
bool is_held_whole(const Document* holders, const Document& group, const Names& names) {
  if (holders == nullptr || std::ranges::find(names, group.key) != names.end()) return false;
  return std::ranges::any_of(holders->children, [&](const Document& holder) {
    return std::ranges::any_of(read_hostlist(Field(holder, holder.key)["nodes"]),
                               [&](const std::string& name) { return name == group.key || is_one_of(name, "ALL"); });
  });
}

/// `in_order` are the nodes of the group and of those resized with it.
void grow(Document& platform, Document& group, const Names& in_order, std::size_t more, Location where) {
  Names names = names_in(group);
  const Names added = new_names(*platform.find("nodes"), group, names, more);
  for (Document* holders : {platform.find("partitions"), platform.find("switches")}) {
    const bool only_last = !in_order.empty() && is_held_whole(holders, group, names);
    add_beside_last(holders, only_last ? Names{in_order.back()} : in_order, added);
  }
  names.insert(names.end(), added.begin(), added.end());
  write_names(group, names, where);
}

}  // namespace

void resize_groups(Document& platform, const std::vector<std::string>& groups, int count, Location where) {
  Document& nodes = *platform.find("nodes");
  Names all;
  Document* last_group = nodes.find(groups.back());
  std::string last_name;
  for (const std::string& key : groups) {
    for (std::string& name : names_in(*nodes.find(key))) {
      if (!node_name_less(name, last_name)) {
        last_name = name;
        last_group = nodes.find(key);
      }
      all.push_back(std::move(name));
    }
  }
  std::ranges::sort(all, node_name_less);
  if (count >= std::ssize(all)) {
    grow(platform, *last_group, all, count - all.size(), where);
    return;
  }

  const NameSet dropped(all.begin() + count, all.end());
  for (const std::string& key : groups) {
    Document& group = *nodes.find(key);
    Names names = names_in(group);
    std::erase_if(names, [&](const std::string& name) { return dropped.contains(name); });
    write_names(group, names, where);
  }
  drop_everywhere(platform, dropped, groups.size() == 1 && last_group->find("names") == nullptr);
}

}  // namespace twinrack
