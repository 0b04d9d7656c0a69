#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/command_values.hpp"
#include "model/commands/queries/job_rows.hpp"
#include "model/commands/queries/node_rows.hpp"

namespace twinrack {
namespace {

constexpr auto sinfo_options = std::to_array<OptionSpec>({{"all", 'a', Takes::Nothing},
                                                          {"exact", 'e', Takes::Nothing},
                                                          {"format", 'o'},
                                                          {"list-reasons", 'R', Takes::Nothing},
                                                          {"long", 'l', Takes::Nothing},
                                                          {"Node", 'N', Takes::Nothing},
                                                          {"nodes", 'n'},
                                                          {"noheader", 'h', Takes::Nothing},
                                                          {"partition", 'p'},
                                                          {"states", 't'},
                                                          {"summarize", 's', Takes::Nothing}});

constexpr std::string_view sinfo_headers =
    "aAVAIL ANODES(A/I) bACTIVE_FEATURES cCPUS CCPUS(A/I/O/T) dTMP_DISK DNODES eFREE_MEM EREASON fAVAIL_FEATURES "
    "FNODES(A/I/O/T) gGROUPS GGRES hOVERSUBSCRIBE HTIMESTAMP IPRIO_JOB_FACTOR lTIMELIMIT LDEFAULTTIME mMEMORY "
    "MPREEMPT_MODE "
    "nHOSTNAMES NNODELIST pPRIO_TIER PPARTITION rROOT RPARTITION sJOB_SIZE tSTATE TSTATE uUSER UUSER wWEIGHT XSOCKETS "
    "YCORES "
    "ZTHREADS zS:C:T";
/// What is summed over a line's nodes, and what is given as the least with a "+". All else splits lines.
constexpr std::string_view summed_letters = "ACDFN", ranged_letters = "cemwXYZz";

struct NodeStateName {
  std::string_view brief, full;
};
/// In the order in which sinfo lists them.
constexpr auto node_state_names = std::to_array<NodeStateName>({{"maint", "maint"},
                                                                {"drng", "draining"},
                                                                {"drain", "drained"},
                                                                {"resv", "reserved"},
                                                                {"mix", "mixed"},
                                                                {"alloc", "allocated"},
                                                                {"idle", "idle"},
                                                                {"down", "down"}});

class NodeTable {
public:
  /// Some nodes of one partition.
  struct Line {
    std::size_t partition = 0;
    std::vector<NodeId> nodes;
  };

  explicit NodeTable(const Query& query) : query_(query), cluster_(query.cluster), nodes_(nodes_now(query)) {}

  bool is_out(NodeId node) const { return nodes_[node].outage != nullptr; }

  const NodeStateName& state_of(NodeId node) const {
    const NodeNow& now = nodes_[node];
    const bool is_busy = now.allocated.cpus > 0;
    const std::string name = now.is(NodeHealth::Drained) ? (is_busy ? "draining" : "drained")
                             : is_busy || is_out(node) || !now.is_reserved
                                 ? lowered(now.base_state(cluster_.group_of(node)))
                             : now.in_maintenance ? "maint"
                                                  : "reserved";
    return *std::ranges::find(node_state_names, name, &NodeStateName::full);
  }

  std::string cell(char letter, const Line& line) const {
    if (summed_letters.find(letter) != std::string_view::npos) return sum(letter, line.nodes);
    std::string least = cell(letter, line.partition, line.nodes.front());
    if (ranged_letters.find(letter) == std::string_view::npos) return least;
    bool differ = false;
    for (const NodeId node : line.nodes) {
      const std::string own = cell(letter, line.partition, node);
      differ |= own != least;
      if (std::pair(own.size(), own) < std::pair(least.size(), least)) least = own;
    }
    return differ ? least + '+' : least;
  }

  std::string cell(char letter, std::size_t index, NodeId node) const {
    const Partition& partition = cluster_.partitions[index];
    const NodeGroup& group = cluster_.group_of(node);
    const Outage* const outage = nodes_[node].outage;
    const auto limit = [](Seconds time) { return time == never ? "infinite" : short_duration(time); };
    switch (letter) {
      case 'a': return lowered(state_word(query_.state.partitions[index].state).substr(0, 5));
      case 'b':
      case 'f': return features_of(group);
      case 'c': return std::to_string(group.cpus());
      case 'd': return "0";
      case 'e': return std::to_string((group.memory - nodes_[node].allocated.memory).value);
      case 'E': return outage == nullptr ? "none" : outage->reason.str();
      case 'g': return "all";
      case 'G': return gres_of(group);
      case 'h': return partition.whole_nodes ? "EXCLUSIVE" : "NO";
      case 'H': return query_.calendar.format(outage == nullptr ? never : outage->when.from);
      case 'I': return std::to_string(partition.priority_job_factor);
      case 'l': return limit(query_.state.partitions[index].max_time);
      case 'L': return partition.default_time ? limit(*partition.default_time) : "n/a";
      case 'm': return std::to_string(group.memory.value);
      case 'M': return std::string(preempt_word(partition.preempt_mode));
      case 'n': return cluster_.nodes[node].name;
      case 'p': return std::to_string(partition.priority_tier);
      case 'P': return partition.name.str() + (partition.is_default ? "*" : "");
      case 'r': return "no";
      case 'R': return partition.name.str();
      case 's':
        return fmt::format("{}-{}", std::max(1, partition.min_nodes),
                           partition.max_nodes == no_limit ? "infinite" : std::to_string(partition.max_nodes));
      case 't': return std::string(state_of(node).brief);
      case 'T': return std::string(state_of(node).full);
      case 'u': return outage == nullptr ? "Unknown" : "root";
      case 'U': return outage == nullptr ? "Unknown" : "root(0)";
      case 'w': return std::to_string(group.weight);
      case 'X': return std::to_string(group.sockets);
      case 'Y': return std::to_string(cores_per_socket(group));
      case 'Z': return std::to_string(group.threads_per_core);
      default: return fmt::format("{}:{}:{}", group.sockets, cores_per_socket(group), group.threads_per_core);
    }
  }

private:
  std::string sum(char letter, const std::vector<NodeId>& nodes) const {
    if (letter == 'N') return host_list(cluster_, nodes);
    if (letter == 'D') return std::to_string(nodes.size());
    std::int64_t allocated = 0;
    std::int64_t idle = 0;
    std::int64_t other = 0;
    for (const NodeId node : nodes) {
      const std::int64_t all = letter == 'C' ? cluster_.group_of(node).cpus() : 1;
      const std::int64_t taken = std::min(all, nodes_[node].allocated.cpus);
      allocated += taken;
      (is_out(node) ? other : idle) += all - taken;
    }
    return letter == 'A' ? fmt::format("{}/{}", allocated, idle)
                         : fmt::format("{}/{}/{}/{}", allocated, idle, other, allocated + idle + other);
  }

  const Query& query_;
  const Cluster& cluster_;
  std::vector<NodeNow> nodes_;
};

std::string sinfo_format(const QueryOptions& options, const Cluster& cluster) {
  if (const auto given = options.value("format")) return *given;
  std::size_t partition = 9;
  for (const Partition& one : cluster.partitions)
    partition = std::max(partition, one.name.str().size() + (one.is_default ? 1 : 0));
  std::size_t node = 9;
  for (const Node& one : cluster.nodes) node = std::max(node, one.name.size() + 1);
  const bool is_long = options.has("long");
  if (options.has("summarize")) return fmt::format("%{}P %.5a %.10l %.16F %N", partition);
  if (options.has("Node") && is_long)
    return fmt::format("%{}N %.6D %.{}P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E", node, partition);
  if (options.has("Node")) return fmt::format("%{}N %.6D %.{}P %6t", node, partition);
  if (options.has("list-reasons")) return is_long ? "%20E %12U %19H %6t %N" : "%20E %9u %19H %N";
  if (is_long) return fmt::format("%{}P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %N", partition);
  return fmt::format("%{}P %.5a %.10l %.6D %.6t %N", partition);
}

bool has_state(const NodeStateName& state, const std::optional<std::string>& list) {
  return !list || std::ranges::any_of(split(*list, ","), [&](std::string_view word) {
    return is_one_of(word, fmt::format("all {} {} {}", state.brief, state.full, state.brief == "drng" ? "drain" : ""));
  });
}

}  // namespace

std::string sinfo(const Query& query) {
  const QueryOptions options(query, sinfo_options);
  const Cluster& cluster = query.cluster;
  LetterFormat format(options, sinfo_format(options, cluster), sinfo_headers);
  const NodeTable table(query);
  const std::vector<NodeId> wanted = find_nodes(options.value("nodes").value_or("ALL"), cluster);
  const bool by_node = options.has("Node");
  const bool is_exact = options.has("exact");
  const bool only_reasons = options.has("list-reasons");
  const auto states = options.value("states");

  std::vector<NodeTable::Line> lines;
  std::map<std::string, std::size_t> line_of;
  for (std::size_t partition = 0; partition < cluster.partitions.size(); ++partition) {
    if (!options.allows("partition", cluster.partitions[partition].name.str())) continue;
    std::vector<NodeId> nodes = cluster.partitions[partition].nodes;
    std::ranges::stable_sort(nodes, {}, [&](NodeId node) { return &table.state_of(node); });
    for (const NodeId node : nodes) {
      if (!std::ranges::binary_search(wanted, node) || !has_state(table.state_of(node), states) ||
          (only_reasons && !table.is_out(node)))
        continue;
      std::string key = by_node ? fmt::format("{} {}", partition, node) : "";
      for (const LetterFormat::Column& column : format.columns()) {
        const bool splits = summed_letters.find(column.letter) == std::string_view::npos &&
                            (is_exact || ranged_letters.find(column.letter) == std::string_view::npos);
        if (splits) key += table.cell(column.letter, partition, node) + '\n';
      }
      const auto [line, is_new] = line_of.try_emplace(key, lines.size());
      if (is_new) lines.push_back({partition});
      lines[line->second].nodes.push_back(node);
    }
  }
  for (NodeTable::Line& line : lines) {
    std::ranges::sort(line.nodes);
    line.nodes.erase(std::unique(line.nodes.begin(), line.nodes.end()), line.nodes.end());
  }
  if (by_node) std::ranges::stable_sort(lines, {}, [](const NodeTable::Line& line) { return line.nodes.front(); });

  std::string text = date_line(options, query) + format.header();
  for (const NodeTable::Line& line : lines) text += format.line([&](char letter) { return table.cell(letter, line); });
  return text;
}

}  // namespace twinrack
