#include "model/formats/platform/switches.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/core.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform/slurm_values.hpp"

namespace twinrack {
namespace {

class TreeReader {
public:
  TreeReader(const Field& switches, NodeFinder& finder, Reading& reading)
      : fields_(switches.entries()), done_(fields_.size()), finder_(finder), reading_(reading) {
    for (std::size_t i = 0; i < fields_.size(); ++i) index_.emplace(fields_[i].key(), i);
  }

  std::vector<Switch> read() {
    for (std::size_t i = 0; i < fields_.size(); ++i) read_switch(i, 0);
    std::vector<Switch> result;
    for (std::optional<Switch>& one : done_) {
      if (!one->nodes.empty()) result.push_back(std::move(*one));
    }
    return result;
  }

private:
  const Switch& read_switch(std::size_t index, int depth) {
    constexpr int deepest = 64;
    if (done_[index]) return *done_[index];
    const Field& field = fields_[index];
    if (depth == deepest)
      field.fail(fmt::format(
          "the switches form a loop, or a tree more than {} deep; list each switch only under those above it",
          deepest));
    field.allow_only({"nodes", "exclude", "switches"});
    if (!field["nodes"] == !field["switches"])
      field.fail("a switch has either nodes or switches below it; give one of the two");
    Switch read = field["nodes"] ? read_leaf(field) : read_branch(field, depth);
    return done_[index].emplace(std::move(read));
  }

  Switch read_leaf(const Field& field) {
    std::vector<std::string> unknown;
    Switch leaf{field.key(), finder_.find_members(field, &unknown)};
    if (!unknown.empty()) {
      reading_.complain(
          field["nodes"],
          fmt::format("switch {} names nodes that are not defined: {:.100}", field.key(), compress_hostlist(unknown)),
          "they are left out");
    }
    return leaf;
  }

  Switch read_branch(const Field& field, int depth) {
    Switch branch{field.key()};
    for (const std::string& name : read_hostlist(field["switches"])) {
      const auto found = index_.find(name);
      if (found == index_.end()) {
        std::vector<std::string_view> known;
        known.reserve(index_.size());
        for (const auto& entry : index_) known.emplace_back(entry.first);
        field["switches"].fail(fmt::format("there is no switch '{}'; {}", name, suggestion(name, known)));
      }
      const Switch& below = read_switch(found->second, depth + 1);
      finder_.count_members(field, below.nodes.size() + 1);
      branch.level = std::max(branch.level, below.level + 1);
      branch.nodes.insert(branch.nodes.end(), below.nodes.begin(), below.nodes.end());
    }
    std::ranges::sort(branch.nodes);
    branch.nodes.erase(std::unique(branch.nodes.begin(), branch.nodes.end()), branch.nodes.end());
    return branch;
  }

  std::vector<Field> fields_;
  std::vector<std::optional<Switch>> done_;
  std::map<std::string, std::size_t> index_;
  NodeFinder& finder_;
  Reading& reading_;
};

}  // namespace

std::vector<Switch> read_switches(const Field& switches, NodeFinder& finder, Reading& reading) {
  return TreeReader(switches, finder, reading).read();
}

}  // namespace twinrack
