#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/formats/field.hpp"

namespace twinrack {

/// Turns the lists of partitions and switches into nodes. A list may hold host lists, names of groups and ALL.
class NodeFinder {
public:
  /// `groups` is the platform's `nodes`. The cluster's nodes must be in place, and must outlive this.
  NodeFinder(const Cluster& cluster, const Field& groups);

  /// Ascending. A name that is no node's goes to `unknown`, or is refused if that is null.
  std::vector<NodeId> find(const Field& list, std::vector<std::string>* unknown = nullptr);
  /// The nodes of `holder`'s `nodes`, but for those of its `exclude`.
  std::vector<NodeId> find_members(const Field& holder, std::vector<std::string>* unknown = nullptr);
  /// Refuses lists that, all together, would take too much memory.
  void count_members(const Field& list, std::size_t count);

private:
  [[noreturn]] void refuse(const Field& list, std::string_view name) const;
  bool is_past_the_end_of_a_group(std::string_view name) const;

  const Cluster& cluster_;
  Field groups_;
  std::map<std::string, std::vector<NodeId>, std::less<>> members_of_group_;
  std::size_t members_ = 0;
};

/// The host list of the first few of `nodes`, for a message.
std::string name_some(const Cluster& cluster, const std::vector<NodeId>& nodes);

}  // namespace twinrack
