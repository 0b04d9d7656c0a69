#include "model/work/kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/work/kernel_counts.hpp"

namespace twinrack {
namespace {

constexpr int most_kernel_ranks = 1 << 20;
constexpr int most_kernel_threads = 4'096;
/// MPI counts a rank's keys in an int, and a rank can end with more than its share.
constexpr std::int64_t most_keys_on_a_rank = 500'000'000;

constexpr auto kernel_table = std::to_array<KernelInfo>({
    {"triad", "STREAM's triad: memory bandwidth", "array elements", 20'000'000, 1'000'000'000'000, 20},
    {"matmul", "a dense matrix product: arithmetic", "matrix rows", 2'000, 1'000'000, 2, 1, 1},
    {"jacobi", "a stencil with halo exchange", "grid rows", 5'000, 1'000'000, 20, 1, 0.5},
    {"cg", "conjugate gradients: halo exchange and small sums", "grid rows", 3'000, 1'000'000, 20, 1, 0.5},
    {"sort", "a sample sort: all-to-all", "keys", 4'000'000, 1'000'000'000'000, 2, 1, 0.008},
    {"montecarlo", "pi from random points: no traffic", "samples", 50'000'000, 1'000'000'000'000, 5, 1, 0.3},
    {"pingpong", "a message there and back", "bytes", 1'024, 1 << 30, 1'000, 2},
    {"allreduce", "a sum over all ranks", "doubles", 1'024, 1 << 27, 100, 2},
    {"checkpoint", "writes to shared storage", "bytes", 64'000'000, 1'000'000'000'000'000, 2},
});

const KernelInfo& kernel_named(std::string_view name, Location where = {}) {
  const auto* const found = std::ranges::find(kernel_table, name, &KernelInfo::name);
  if (found != kernel_table.end()) return *found;
  std::vector<std::string_view> names(kernel_table.size());
  std::ranges::transform(kernel_table, names.begin(), &KernelInfo::name);
  throw InputError(where, fmt::format("there is no kernel '{}'; {}", name, suggestion(name, names)));
}

/// One iteration on the rank that has the most to do, for which the others wait.
struct Iteration {
  counts::Counts counts;
  std::vector<Exchange> mpi;
  Bytes written;
  Bytes held;  ///< In memory.
};

Bytes doubles(std::int64_t count) { return {8 * static_cast<double>(count)}; }

Iteration sort_iteration(const KernelCall& call, std::int64_t share) {
  const std::int64_t samples = counts::sort_samples(call.size, call.ranks);
  // Splitters from a sample leave the fullest rank about sqrt(2 ln ranks) standard deviations above the mean.
  const double excess = std::sqrt(2 * std::log(call.ranks) * (call.ranks - 1) / static_cast<double>(samples));
  const std::int64_t fullest =
      std::min<std::int64_t>(call.size, std::llround(static_cast<double>(share) * (1 + excess)));
  const counts::Counts dealing = counts::sort_dealing(share, call.ranks);
  const counts::Counts ordering = counts::sort_ordering(fullest);
  return {.counts = {dealing.operations + ordering.operations, dealing.memory_bytes + ordering.memory_bytes},
          .mpi = {{Pattern::Allreduce, doubles(samples)},
                  {Pattern::AllToAll, Bytes{sizeof(int)}},
                  {Pattern::AllToAll, doubles(share) / call.ranks}},
          .held = doubles(share + 2 * std::max(fullest, share + share / 8))};
}

Iteration iteration_of(const KernelCall& call) {
  const std::string_view name = kernel_named(call.name.str()).name;
  const std::int64_t size = call.size;
  const std::int64_t share = counts::slice(size, call.ranks, 0).count;
  const Exchange halo{Pattern::Halo, doubles(size)};
  const auto grids = [&](int count) { return doubles((share + 2) * (size + 2) * count); };
  if (name == "triad") return {.counts = counts::triad(share), .held = doubles(3 * share)};
  if (name == "matmul") {
    const counts::Counts product = counts::matmul(counts::tile(size, call.ranks, 0), size);
    return {.counts = product, .held = Bytes{product.memory_bytes}};
  }
  if (name == "jacobi") return {.counts = counts::jacobi(share * size), .mpi = {halo}, .held = grids(2)};
  if (name == "cg")
    return {.counts = counts::cg(share * size), .mpi = {halo, {Pattern::Allreduce, doubles(1), 2}}, .held = grids(4)};
  if (name == "sort") return sort_iteration(call, share);
  if (name == "montecarlo") return {.counts = counts::montecarlo(share), .mpi = {{Pattern::Allreduce, doubles(1)}}};
  if (name == "pingpong") {
    const Bytes message{static_cast<double>(size)};
    return {.mpi = {{Pattern::PingPong, message}}, .held = message * 4 / call.ranks};
  }
  if (name == "allreduce") {
    return {.counts = counts::allreduce(size, call.threads),
            .mpi = {{Pattern::Allreduce, doubles(size)}},
            .held = doubles(3 * size)};
  }
  // The ranks share the disks, so a checkpoint waits for the total and not for the largest part.
  const Bytes state = Bytes{static_cast<double>(size)} / call.ranks;
  return {.written = state, .held = state};
}

}  // namespace

std::span<const KernelInfo> kernels() { return kernel_table; }

KernelCall checked(KernelCall call, Location where) {
  const KernelInfo& kernel = kernel_named(call.name.str(), where);
  const auto settle = [&]<class Number>(Number& value, Number fewest, Number usual, Number most,
                                        std::string_view unit) {
    if (value == 0) value = usual;
    if (value >= fewest && value <= most) return;
    throw InputError(where, fmt::format("{} takes from {} to {} {}, not {}", kernel.name, fewest,
                                        fmt::group_digits(most), unit, value));
  };
  settle(call.size, std::int64_t{1}, kernel.default_size, kernel.largest_size, kernel.size_unit);
  settle(call.iterations, 1, kernel.default_iterations, 1'000'000'000, "iterations");
  settle(call.ranks, kernel.fewest_ranks, kernel.fewest_ranks, most_kernel_ranks, "ranks");
  settle(call.threads, 1, 1, std::min(most_kernel_threads, (1 << 30) / call.ranks), "threads");
  if (kernel.name == "sort" && call.size > most_keys_on_a_rank * call.ranks) {
    throw InputError(where, fmt::format("sort takes at most {} keys on a rank; use more ranks or fewer keys",
                                        fmt::group_digits(most_keys_on_a_rank)));
  }
  return call;
}

FlopsPerSecond kernel_speed(std::string_view name, const NodeFigures& node) {
  const auto measured = node.kernel_speeds.find(name);
  return measured != node.kernel_speeds.end() ? measured->second : node.core_speed * kernel_named(name).assumed_speed;
}

Work work_of(const KernelCall& call, const NodeFigures& node) {
  Iteration one = iteration_of(call);
  const double repeats = static_cast<double>(call.iterations) * call.ranks;
  for (Exchange& exchange : one.mpi) exchange.count *= call.iterations;
  return {.flops = Flops{one.counts.operations * repeats * (node.core_speed / kernel_speed(call.name.str(), node))},
          .threads = call.ranks * call.threads,
          .ranks = call.ranks,
          .stream = Bytes{one.counts.memory_bytes * repeats},
          .mpi = std::move(one.mpi),
          .write = one.written * repeats,
          .peak_memory = Mebibytes{std::llround(std::ceil(one.held.value * call.ranks / (1 << 20)))}};
}

Bytes memory_of(const KernelCall& call) { return iteration_of(call).held * call.ranks; }

}  // namespace twinrack
