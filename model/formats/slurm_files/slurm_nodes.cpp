#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform/node_groups.hpp"
#include "model/formats/platform/slurm_values.hpp"
#include "model/formats/slurm_files/slurm_records.hpp"

namespace twinrack {
namespace {

constexpr std::string_view node_keys =
    "CPUs Procs Boards Sockets SocketsPerBoard CoresPerSocket ThreadsPerCore RealMemory MemSpecLimit CoreSpecCount "
    "CpuSpecList Gres Features Feature Weight State Reason TmpDisk NodeAddr NodeHostname BcastAddr Port CpuBind "
    "TRESWeights RestrictedCoresPerGPU Topology Parameters";

/// Sorts "gpu:a100:8(S:0-1),mps:100" into `gpus` and `other_gres`.
void add_gres(const Document& gres, Document& group) {
  if (gres.scalar.find(';') != std::string::npos)
    Field(gres, "Gres").fail_expecting("a list with commas, such as gpu:2,mps:100");
  std::string text;
  int depth = 0;
  for (const char c : gres.scalar) {
    if (c == '(') ++depth;
    if (depth == 0) text += c;
    if (c == ')') --depth;
  }
  std::vector<std::string> gpus;
  std::vector<std::string> others;
  for (const std::string_view item : split(text, ",")) {
    const std::vector<std::string_view> parts = split(item, ":");
    if (parts.empty() || !is_one_of(parts.front(), "gpu") || item.find("no_consume") != std::string_view::npos) {
      others.emplace_back(item);
    } else if (parts.size() == 1) {
      gpus.emplace_back("1");
    } else {
      const bool lacks_count = parts.size() == 2 && !to_number<double>(parts.back());
      gpus.push_back(std::string(item.substr(item.find(':') + 1)) + (lacks_count ? ":1" : ""));
    }
  }
  if (!gpus.empty()) group.add("gpus", Document::of(fmt::format("{}", fmt::join(gpus, ",")), gres.where));
  if (!others.empty()) group.add("other_gres", Document::of(fmt::format("{}", fmt::join(others, ",")), gres.where));
}

/// The number of cores that the CPUs of a CpuSpecList lie on.
int cores_of(const Field& cpu_list, const Layout& layout) {
  std::set<int> cores;
  for (const std::string& id : expand_hostlist("[" + *cpu_list.text() + "]", cpu_list.where())) {
    cores.insert(to_number<int>(id).value_or(0) / std::max(1, layout.cpus / layout.cores()));
  }
  return static_cast<int>(cores.size());
}

/// All but the names.
Document group_from(const Document& record) {
  constexpr int most = 65'535;
  const Field node(record);
  Document group = Document::map(record.where);
  const auto add = [&](std::string_view key, const Field& source, const std::string& text) {
    group.set(key, Document::of(text, source.where()));
  };

  constexpr auto counts =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"Sockets", "sockets"},
                                                                    {"CoresPerSocket", "cores_per_socket"},
                                                                    {"ThreadsPerCore", "threads_per_core"},
                                                                    {"CPUs", "cpus"}});
  for (const auto& [slurm_key, key] : counts) {
    if (const auto count = node[slurm_key].integer(1, most)) add(key, node[slurm_key], std::to_string(*count));
  }
  const int boards = node["Boards"].integer(1, 255).value_or(1);
  if (const Field each = node["SocketsPerBoard"]; each || (boards > 1 && !node["Sockets"] && !node["CPUs"])) {
    add("sockets", each, std::to_string(boards * each.integer(1, most).value_or(1)));
  }
  const auto megabytes = [](std::string_view text) { return to_number<std::uint64_t>(text); };
  for (const auto& [slurm_key, key] : {std::pair{"RealMemory", "memory"}, std::pair{"MemSpecLimit", "reserved_memory"},
                                       std::pair{"TmpDisk", "tmp_disk"}}) {
    if (const auto amount = node[slurm_key].parsed(megabytes, "a whole number of megabytes, with no unit"))
      add(key, node[slurm_key], fmt::format("{}MB", *amount));
  }
  if (const Field list = node["CpuSpecList"]) {
    add("reserved_cores", list, std::to_string(cores_of(list, read_layout(Field(group)))));
  } else if (const Field count = node["CoreSpecCount"]) {
    add("reserved_cores", count, *count.text());
  }
  if (const Field gres = node["Gres"]) add_gres(gres.document(), group);
  if (const Field features = node["Features"]) add("features", features, *features.text());
  if (const Field weight = node["Weight"])
    add("weight", weight, is_unlimited(weight) ? std::to_string(no_limit) : *weight.text());
  return group;
}

/// "n" for "n[1-4]" and "n07"; "node" for "node-1[01-36]".
std::string prefix_of(std::string_view pattern) {
  std::string_view prefix = pattern.substr(0, pattern.find('['));
  prefix = prefix.substr(0, prefix.find_last_not_of("0123456789") + 1);
  prefix = prefix.substr(0, prefix.find_last_not_of("-_.") + 1);
  return std::string(prefix.empty() ? "node" : prefix);
}

void note_node_keys(const SlurmRecords& records, std::vector<std::string>& notes) {
  Unmodelled unmodelled;
  std::set<std::string> unknown;
  for (const Document& record : records.nodes) {
    for (const Document& setting : record.children) {
      if (!is_one_of(setting.key, node_keys) && unknown.insert(setting.key).second)
        notes.push_back(unknown_key_note(setting, split(node_keys, " ")));
      if (is_one_of(setting.key, "RestrictedCoresPerGPU")) unmodelled.add(setting.key, "", "any job may use any core");
      if (is_one_of(setting.key, "Topology"))
        unmodelled.add("Topology on node lines", "", "only topology.conf is read");
      if (is_one_of(setting.key, "State") && is_one_of(setting.scalar, "CLOUD"))
        unmodelled.add("State=CLOUD", "", "such nodes are always up");
    }
  }
  unmodelled.report(notes);
}

}  // namespace

Document node_groups_from(const SlurmRecords& records, std::vector<std::string>& notes) {
  struct Kind {
    std::string prefix;
    Document group;
    std::vector<std::string> names;
  };
  note_node_keys(records, notes);
  std::vector<Kind> kinds;
  std::map<std::string, std::size_t> index;
  std::map<std::string, int> kinds_with_prefix;
  std::set<std::string> defined;
  for (const Document& record : records.nodes) {
    const Document group = group_from(record);
    std::string hardware;
    for (const Document& entry : group.children) hardware += fmt::format("\n{}={}", entry.key, entry.scalar);
    for (const std::string_view pattern : split_hostlist(record.key)) {
      const std::string prefix = prefix_of(pattern);
      const auto [entry, is_new] = index.try_emplace(prefix + hardware, kinds.size());
      if (is_new) {
        kinds.push_back({prefix, group});
        ++kinds_with_prefix[prefix];
      }
      for (std::string& name : expand_hostlist(pattern, record.where)) {
        if (!defined.insert(name).second)
          throw InputError(record.where,
                           fmt::format("the node {} is defined twice; give each node one definition", name));
        if (defined.size() > max_nodes)
          throw InputError(record.where,
                           fmt::format("the cluster has more than {}, which is the limit", counted(max_nodes, "node")));
        kinds[entry->second].names.push_back(std::move(name));
      }
    }
  }

  Document groups = Document::map();
  std::map<std::string, int> numbered;
  for (Kind& kind : kinds) {
    std::string key = kind.prefix;
    if (kinds_with_prefix[kind.prefix] > 1) {
      do {
        key = fmt::format("{}_{}", kind.prefix, ++numbered[kind.prefix]);
      } while (kinds_with_prefix.contains(key));
    }
    kind.group.add("names", Document::of(compress_hostlist(kind.names), kind.group.where));
    std::rotate(kind.group.children.begin(), kind.group.children.end() - 1, kind.group.children.end());
    groups.add(key, std::move(kind.group));
  }
  return groups;
}

}  // namespace twinrack
