#include "model/formats/platform/node_finder.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include <fmt/core.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform/node_groups.hpp"
#include "model/formats/platform/slurm_values.hpp"

namespace twinrack {

NodeFinder::NodeFinder(const Cluster& cluster, const Field& groups) : cluster_(cluster), groups_(groups) {
  for (const Document& group : groups.document().children) members_of_group_[group.key];
  std::vector<std::vector<NodeId>*> members;
  members.reserve(cluster.groups.size());
  for (const NodeGroup& group : cluster.groups) members.push_back(&members_of_group_[group.name]);
  for (NodeId node = 0; node < std::ssize(cluster.nodes); ++node) members[cluster.nodes[node].group]->push_back(node);
}

std::vector<NodeId> NodeFinder::find(const Field& list, std::vector<std::string>* unknown) {
  std::vector<NodeId> nodes;
  for (std::string& name : read_hostlist(list)) {
    const std::size_t before = nodes.size();
    const NodeId next = nodes.empty() ? 0 : nodes.back() + 1;
    if (next < std::ssize(cluster_.nodes) && cluster_.nodes[next].name == name) {
      nodes.push_back(next);
    } else if (const auto node = cluster_.find_node(name)) {
      nodes.push_back(*node);
    } else if (const auto group = members_of_group_.find(name); group != members_of_group_.end()) {
      nodes.insert(nodes.end(), group->second.begin(), group->second.end());
    } else if (is_one_of(name, "ALL")) {
      nodes.resize(before + cluster_.nodes.size());
      std::iota(nodes.end() - std::ssize(cluster_.nodes), nodes.end(), 0);
    } else if (unknown != nullptr) {
      unknown->push_back(std::move(name));
    } else {
      refuse(list, name);
    }
    count_members(list, std::max<std::size_t>(1, nodes.size() - before));
  }
  if (!std::ranges::is_sorted(nodes)) std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

std::vector<NodeId> NodeFinder::find_members(const Field& holder, std::vector<std::string>* unknown) {
  std::vector<NodeId> nodes = find(holder["nodes"], unknown);
  const Field exclude = holder["exclude"];
  if (!exclude) return nodes;
  std::vector<std::string> absent;
  const std::vector<NodeId> excluded = find(exclude, &absent);
  for (const std::string& name : absent) {
    if (!is_past_the_end_of_a_group(name)) refuse(exclude, name);
  }
  std::vector<NodeId> rest;
  std::ranges::set_difference(nodes, excluded, std::back_inserter(rest));
  return rest;
}

void NodeFinder::count_members(const Field& list, std::size_t count) {
  constexpr std::size_t most_members = 10'000'000;
  members_ += count;
  if (members_ > most_members) {
    list.fail(fmt::format("partitions and switches together name more than {}, which is the limit",
                          counted(most_members, "node")));
  }
}

void NodeFinder::refuse(const Field& list, std::string_view name) const {
  std::vector<NodeId> all(cluster_.nodes.size());
  std::iota(all.begin(), all.end(), 0);
  list.fail(fmt::format("there is no node or group '{}'; the nodes are {}", name, name_some(cluster_, all)));
}

/// So that an `exclude` still holds when the group's count is lowered.
bool NodeFinder::is_past_the_end_of_a_group(std::string_view name) const {
  const std::string_view prefix = name.substr(0, name.find_last_not_of("0123456789") + 1);
  if (prefix.size() == name.size() || name[prefix.size()] == '0') return false;
  return std::ranges::any_of(groups_.document().children, [&](const Document& group) {
    return group.find("names") == nullptr && numbered_prefix(group.key) == prefix;
  });
}

std::string name_some(const Cluster& cluster, const std::vector<NodeId>& nodes) {
  constexpr std::size_t longest = 100;
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (const NodeId node : nodes) names.push_back(cluster.nodes[node].name);
  const std::string list = compress_hostlist(names);
  return list.size() > longest ? fmt::format("{:.{}}...", list, longest) : list;
}

}  // namespace twinrack
