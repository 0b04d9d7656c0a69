#include "model/commands/command_values.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/workload/job_list.hpp"

namespace twinrack {

bool abbreviates(std::string_view word, std::string_view name, std::size_t shortest) {
  return word.size() >= shortest && equal_ignoring_case(word, name.substr(0, word.size()));
}

void Setting::refuse_value(std::string_view expected) const {
  throw CommandError(fmt::format("Invalid input: {}={}; it should be {}", key, value, expected));
}

void Setting::refuse_key(std::string_view what, std::initializer_list<std::string_view> known) const {
  throw CommandError(fmt::format("'{}' of {} is unknown or not modelled: {}", key, what,
                                 suggestion(key, {known.begin(), known.size()})));
}

Seconds Setting::time_limit() const {
  const auto limit = parse_slurm_time_limit(value);
  if (!limit) refuse_value("minutes, HH:MM:SS, D-HH or UNLIMITED");
  return *limit;
}

std::vector<Setting> read_settings(std::span<const std::string> words) {
  std::vector<Setting> settings;
  for (const std::string_view word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos || equals == 0) {
      throw CommandError(fmt::format("Invalid input: {}; write KEY=VALUE, with quotes around any spaces", word));
    }
    const int sign = word[equals - 1] == '+' ? 1 : word[equals - 1] == '-' ? -1 : 0;
    const Setting setting{word.substr(0, sign == 0 ? equals : equals - 1), word.substr(equals + 1), sign};
    if (sign != 0 && !setting.is("TimeLimit", 5)) {
      throw CommandError(fmt::format("Invalid input: {}; += and -= are modelled only for TimeLimit", word));
    }
    settings.push_back(setting);
  }
  return settings;
}

std::vector<NodeId> find_nodes(std::string_view list, const Cluster& cluster) {
  std::vector<NodeId> nodes;
  if (equal_ignoring_case(list, "ALL")) {
    nodes.resize(cluster.nodes.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    return nodes;
  }
  try {
    for (const std::string& name : expand_hostlist(list)) {
      const auto node = cluster.find_node(name);
      if (!node) throw CommandError(fmt::format("Invalid node name specified: the platform has no node '{}'", name));
      nodes.push_back(*node);
    }
  } catch (const InputError& error) {
    throw CommandError(error.what());
  }
  if (nodes.empty()) throw CommandError("Invalid node name specified: the list of nodes is empty");
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

const Partition& find_partition(std::string_view name, const Cluster& cluster) {
  if (const Partition* partition = cluster.find_partition(Symbol(name))) return *partition;
  std::vector<std::string_view> known;
  known.reserve(cluster.partitions.size());
  for (const Partition& partition : cluster.partitions) known.push_back(partition.name.str());
  throw CommandError(fmt::format("Invalid partition name specified: '{}'; {}", name, suggestion(name, known)));
}

void append_job_ids(std::string_view list, std::vector<JobId>& ids) {
  const auto more = parse_job_list(list);
  if (!more || ids.size() + more->size() > largest_array) {
    throw CommandError(fmt::format("Invalid job id specified: '{}'; write 12, 12_3, 12_[1-4] or {{name}}", list));
  }
  ids.insert(ids.end(), more->begin(), more->end());
}

std::string joined_names(const std::vector<Symbol>& names, std::string_view none) {
  std::string text;
  for (const Symbol name : names) text += (text.empty() ? "" : ",") + name.str();
  return text.empty() ? std::string(none) : text;
}

}  // namespace twinrack
