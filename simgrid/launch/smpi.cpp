#include "simgrid/launch/smpi.hpp"

#include <algorithm>
#include <cmath>
#include <system_error>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/formats/memory_file.hpp"
#include "model/formats/simgrid_names.hpp"
#include "model/formats/simgrid_xml.hpp"
#include "model/work/kernels.hpp"
#include "model/work/mpi_protocol.hpp"
#include "model/work/steps.hpp"
#include "simgrid/launch/free_memory.hpp"
#include "simgrid/launch/kernel_program.hpp"

namespace twinrack {
namespace {

/// A rank takes up to three of the 65,530 memory maps that Linux allows a process.
constexpr int most_smpi_ranks = 16'384;

/// What each rank sends in an iteration.
double messages_of_a_rank(const KernelCall& call) {
  double messages = 0;
  for (const Exchange& exchange : work_of(call, {}).mpi) {
    double each = 2;
    if (exchange.pattern == Pattern::PingPong) each = 2.0 / call.ranks;
    if (exchange.pattern == Pattern::AllToAll) each = call.ranks;
    if (exchange.pattern == Pattern::Allreduce) {
      const bool is_ring = allreduce_method(exchange.size, call.ranks) == AllreduceMethod::Ring;
      each = is_ring ? 2 * call.ranks : std::log2(call.ranks) + 1;
    }
    messages += each * exchange.count;
  }
  return messages / call.iterations;
}

/// One process holds every rank's data, stack and MPI buffers, and counts the messages between each pair that talks.
Bytes memory_under_smpi(const KernelCall& call) {
  constexpr Bytes of_simgrid{100e6};
  constexpr Bytes of_a_rank{200e3};
  constexpr Bytes of_a_pair{200};
  Bytes each = of_a_rank;
  for (const Exchange& exchange : work_of(call, {}).mpi) {
    if (exchange.pattern == Pattern::Allreduce) each += exchange.size * 4;
    if (exchange.pattern == Pattern::AllToAll) each += of_a_pair * call.ranks;
  }
  return of_simgrid + memory_of(call) + each * call.ranks;
}

std::string message_cost_text(const MessageCost& cost) {
  std::string text = fmt::format("{} {}", cost.latency.value, cost.bandwidth.value);
  for (const auto& [size, time] : cost.overheads) text += fmt::format(" {} {}", size.value, time.value);
  return text;
}

std::vector<SmpiHost> hosts_for(const KernelCall& call, const Cluster& cluster, const NodeUses& uses) {
  namespace property = simgrid_names::property;
  std::vector<SmpiHost> hosts;
  for (const NodeUse& use : uses) {
    const NodeGroup& group = cluster.group_of(use.node);
    const FlopsPerSecond speed =
        kernel_speed(call.name.str(), group.figures) * effective_cores(use.threads, use.cores, group) / use.ranks;
    const BytesPerSecond memory = group.figures.core_memory_bandwidth * use.busy_cores() / use.ranks;
    hosts.push_back({use.node,
                     use.ranks,
                     {{property::rank_speed, fmt::to_string(speed.value)},
                      {property::rank_memory_bandwidth, fmt::to_string(memory.value)},
                      {property::local_mpi, message_cost_text(group.figures.local_mpi)}}});
  }
  hosts.front().properties.emplace_back(property::fabric, message_cost_text(cluster.network()));
  return hosts;
}

std::vector<std::string> smpirun_words(const KernelCall& call, const std::string& platform, const std::string& hosts,
                                       const std::filesystem::path& program) {
  // It needs no temporary folder, but would put TMPDIR on the path for libraries and split it at blanks. This smpirun
  // reads the value of -tmpdir as an option too, so the value has to be one.
  std::vector<std::string> words{"smpirun", "-tmpdir", "-quiet", "-no-privatize", "--log=root.thres:error"};
  words.insert(words.end(), {"-platform", platform, "-hostfile", hosts, "-np", std::to_string(call.ranks)});
  // The hooks replace the XML's two tables of message costs. CM02 is SMPI's network model without its table.
  for (const char* setting :
       {"network/model:CM02", "smpi/or:0:0:0", "smpi/simulate-computation:no", "smpi/wtime:0", "smpi/alltoall:ring",
        "smpi/alltoallv:ring", "contexts/stack-size:1024", "debug/verbose-exit:no"})
    words.push_back(fmt::format("--cfg={}", setting));
  // SimGrid searches all eager messages in flight for each that arrives. In a large all-to-all nearly every round
  // crosses the fabric on every rank, so waiting for the receiver changes little.
  if (messages_of_a_rank(call) > 1'000 && call.ranks > 500)
    words.insert(words.end(), {"--cfg=smpi/async-small-thresh:0", "--cfg=smpi/send-is-detached-thresh:0"});
  words.push_back(program);
  for (std::string& argument : kernel_arguments(call)) words.push_back(std::move(argument));
  return words;
}

}  // namespace

KernelResult run_smpi(const KernelCall& call, const Cluster& cluster, const NodeUses& uses, Seconds timeout) {
  const std::filesystem::path program = helper_path("kernel-smpi.so");
  if (!exists(program)) return {.failure = fmt::format("{} is missing; `./dev build` makes it", program.string())};
  if (call.ranks > most_smpi_ranks) {
    return {.failure = fmt::format("SMPI runs at most {} ranks; use fewer, with more threads in each",
                                   fmt::group_digits(most_smpi_ranks))};
  }
  if (const Bytes needed = memory_under_smpi(call), free = free_memory(); needed > free) {
    return {.failure = fmt::format("all ranks run in one process, which needs {} of memory, and this machine has {} "
                                   "free; use a smaller size or fewer ranks",
                                   format_amount(needed.value, "B"), format_amount(free.value, "B"))};
  }
  // For a colon in a name, smpirun would need Python and a working folder that it can write to.
  Cluster renamed = cluster;
  for (const NodeUse& use : uses) renamed.nodes[use.node].name = std::to_string(use.node);
  const std::vector<SmpiHost> hosts = hosts_for(call, renamed, uses);
  try {
    const MemoryFile platform;
    const MemoryFile hostfile;
    write_simgrid_xml(renamed, hosts, [&](std::string_view piece) { platform.append(piece); });
    write_hostfile(renamed, hosts, [&](std::string_view piece) { hostfile.append(piece); });
    return kernel_result(run_process(smpirun_words(call, platform.path(), hostfile.path(), program), timeout,
                                     {{"OMP_NUM_THREADS", "1"}, {"OPENBLAS_NUM_THREADS", "1"}}));
  } catch (const std::system_error& error) {
    return {.failure = fmt::format("cannot hand the platform to smpirun: {}", error.code().message())};
  }
}

KernelCall checked_for_smpi(const KernelCall& call) {
  constexpr Bytes usual_data{1e9};
  constexpr double usual_messages = 150'000;
  KernelCall settled = checked(call);
  if (settled.ranks > most_smpi_ranks) return settled;
  while (call.size == 0 && settled.size > 1 && memory_of(settled) > usual_data) settled.size /= 2;
  if (call.iterations == 0) {
    const double affordable = usual_messages / std::max(1.0, messages_of_a_rank(settled) * settled.ranks);
    settled.iterations = static_cast<int>(std::clamp<double>(affordable, 1, settled.iterations));
  }
  return settled;
}

}  // namespace twinrack
