#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/kernel_report.hpp"
#include "app/cli/terminal.hpp"
#include "model/base/hostlist.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/simgrid_xml.hpp"
#include "model/work/kernels.hpp"
#include "model/work/steps.hpp"
#include "simgrid/launch/interference.hpp"
#include "simgrid/launch/smpi.hpp"

namespace twinrack::cli {
namespace {

/// 0 if it was not given. "2e7" is taken too.
template <class Number>
Number count_option(std::string_view option, const std::string& text) {
  if (text.empty()) return 0;
  constexpr double most = std::min(1e15, static_cast<double>(std::numeric_limits<Number>::max()));
  const std::optional<double> number = to_number<double>(text);
  if (!number || *number < 1 || *number > most || *number != std::floor(*number)) {
    throw InputError({}, fmt::format("{} is '{}', but it should be a whole number from 1 to {}", option, text,
                                     fmt::group_digits(static_cast<Number>(most))));
  }
  return static_cast<Number>(*number);
}

Seconds timeout_option(const std::string& text) {
  if (text.empty()) return NativeOptions().timeout;
  const std::optional<Seconds> timeout = parse_duration(text);
  if (!timeout || *timeout == Seconds{})
    throw InputError({}, fmt::format("--timeout is '{}', but it should be a duration such as 30s or 5min", text));
  return *timeout;
}

NodeUses place_kernel(const KernelCall& call, const Cluster& cluster, int ranks_per_node) {
  std::vector<NodeId> nodes;
  for (const SmpiHost& host : all_hosts(cluster)) nodes.push_back(host.node);
  // Ping-pong is for measuring the network, so its two ends are kept apart.
  if (ranks_per_node == 0 && call.name.str() == "pingpong" && nodes.size() > 1 &&
      pack_ranks(cluster, nodes, call.ranks, call.threads).size() == 1)
    ranks_per_node = (call.ranks + 1) / 2;
  NodeUses uses = pack_ranks(cluster, nodes, call.ranks, call.threads, ranks_per_node);
  if (uses.empty()) {
    throw InputError({}, fmt::format("{} of {} do not fit on the {} of {}; use fewer ranks or threads, raise "
                                     "--ranks-per-node, or add nodes with --set",
                                     counted(call.ranks, "rank"), counted(call.threads, "thread"),
                                     counted(std::ssize(nodes), "node"), cluster.name));
  }
  return uses;
}

std::string node_list_of(const NodeUses& uses, const Cluster& cluster) {
  std::vector<std::string> names;
  for (const NodeUse& use : uses) names.push_back(cluster.nodes[use.node].name);
  return compress_hostlist(names);
}

void note_lack_of_memory(const KernelCall& call, const Cluster& cluster, const NodeUses& uses) {
  for (const NodeUse& use : uses) {
    const Mebibytes needed{std::llround(memory_of(call).value / call.ranks * use.ranks / (1 << 20))};
    const Mebibytes installed = cluster.group_of(use.node).memory;
    if (needed <= installed) continue;
    print_notes({fmt::format("the data needs {} on {}, which has {}; the times are as if it fitted",
                             format_memory(needed), cluster.nodes[use.node].name, format_memory(installed))});
    return;
  }
}

std::optional<KernelResult> native_run(const KernelCall& call, Seconds timeout, bool was_asked_for) {
  if (call.ranks * call.threads > usable_cpus()) {
    print_notes({fmt::format("the native run needs {} and this machine has {}, so {}",
                             counted(std::int64_t{call.ranks} * call.threads, "core"), usable_cpus(),
                             was_asked_for ? "they take turns" : "it is left out")});
    if (!was_asked_for) return std::nullopt;
  }
  return run_native(call, {.timeout = timeout});
}

void require_success(const KernelReport& report) {
  std::vector<std::string> failures;
  for (const auto& [way, result] : {std::pair("natively", report.native), std::pair("under SMPI", report.smpi)}) {
    if (!result || result->failure.empty()) continue;
    failures.push_back(fmt::format("{} failed {}: {}{}", report.call.name.str(), way, result->failure,
                                   result->timed_out ? "; raise --timeout, or lower --iterations or --size" : ""));
  }
  if (!failures.empty()) throw std::runtime_error(fmt::to_string(fmt::join(failures, "\n")));
}

}  // namespace

void kernel_command(const KernelOptions& options) {
  constexpr auto modes = std::to_array<std::string_view>({"native", "smpi", "model", "all"});
  const std::string mode = lowered(options.mode);
  if (std::ranges::find(modes, mode) == modes.end())
    throw InputError({}, fmt::format("there is no mode '{}'; {}", options.mode, suggestion(mode, modes)));
  if (options.name.empty()) {
    print_result(options.json ? kernel_list_json() : kernel_list_text());
    return;
  }
  const auto wants = [&mode](std::string_view way) { return mode == way || mode == "all"; };
  const int ranks_per_node = count_option<int>("--ranks-per-node", options.ranks_per_node);
  const Seconds timeout = timeout_option(options.timeout);
  const KernelCall call = checked_for_smpi({.name = Symbol(options.name),
                                            .size = count_option<std::int64_t>("--size", options.size),
                                            .iterations = count_option<int>("--iterations", options.iterations),
                                            .ranks = count_option<int>("--ranks", options.ranks),
                                            .threads = count_option<int>("--threads", options.threads)});

  KernelReport report{call};
  if (mode != "native") {
    const Cluster cluster = chosen_platform(options.platform);
    const NodeUses uses = place_kernel(call, cluster, ranks_per_node);
    note_lack_of_memory(call, cluster, uses);
    report.platform = cluster.name.empty() ? "the platform" : cluster.name;
    report.nodes = node_list_of(uses, cluster);
    const Work work = work_of(call, cluster.group_of(uses.front().node).figures);
    if (wants("model")) report.model = {.time = time_alone(work, cluster, uses)};
    if (wants("smpi")) report.smpi = run_smpi(call, cluster, uses, timeout);
  } else if (!options.platform.platform.empty() || !options.platform.settings.empty() || ranks_per_node > 0) {
    print_notes({"a native run is on this machine, so --platform, --set and --ranks-per-node are not used"});
  }
  if (wants("native")) report.native = native_run(call, timeout, mode == "native");
  print_result(options.json ? kernel_json(report) : kernel_text(report));
  require_success(report);
}

}  // namespace twinrack::cli
