#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/input_error.hpp"

namespace twinrack {

/// The most nodes in a cluster, and so in a host list.
inline constexpr std::size_t max_nodes = 1'000'000;

/// "n[1-3,07],gpu1" as names, in the order written. Throws InputError if malformed or longer than max_nodes.
std::vector<std::string> expand_hostlist(std::string_view list, Location where = {});

/// "n[1-3,07],gpu1" as "n[1-3,07]" and "gpu1".
std::vector<std::string_view> split_hostlist(std::string_view list);

/// The inverse of expanding, as Slurm prints it. Names stay in the order given.
std::string compress_hostlist(std::span<const std::string> names);

/// Slurm's order of nodes: by name, with digits compared as numbers, so that n2 comes before n10.
bool node_name_less(std::string_view a, std::string_view b);

/// Prints host lists of some of a cluster's nodes. It costs by the run of consecutive names, not by the node.
class HostlistPrinter {
public:
  HostlistPrinter() = default;
  /// From anything with a `name`, such as Cluster::nodes.
  template <class Node>
  explicit HostlistPrinter(const std::vector<Node>& nodes) {
    for (const Node& node : nodes) add(node.name);
  }

  /// Names the next node. They are numbered from 0.
  void add(std::string_view name);

  /// Appends the host list of `ranges`: anything with a `first_node` and a `node_count`, such as a job's shares.
  template <class Ranges>
  void append(std::string& out, const Ranges& ranges) const {
    Pending pending;
    for (const auto& range : ranges) extend(out, pending, range.first_node, range.node_count);
    finish(out, pending);
  }

private:
  /// Nodes whose names differ only by a number that counts up.
  struct Series {
    std::string prefix;
    std::uint64_t first_number = 0;
    int width = 0;  ///< Digits in the first name; 0 if it ends in none.
    int first_node = 0;
    int node_count = 0;
  };
  /// Numbers not yet written, because the next range may continue them.
  struct Pending {
    const Series* series = nullptr;
    std::uint64_t low = 0, high = 0;
    bool in_brackets = false;
  };

  void extend(std::string& out, Pending& pending, int first_node, int node_count) const;
  static void take(std::string& out, Pending& pending, const Pending& next);
  static void finish(std::string& out, const Pending& pending);

  std::vector<Series> series_;
};

}  // namespace twinrack
