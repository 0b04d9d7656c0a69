#include "model/formats/simgrid_tables.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>

#include <fmt/format.h>

#include "model/formats/simgrid_names.hpp"
#include "model/work/mpi_protocol.hpp"

namespace twinrack {
namespace {

/// SMPI has steps where MessageCost has slopes, so the steps are made 9% wide.
std::set<double> table_edges(const MessageCost& fabric, const MessageCost& local) {
  constexpr double widening = 1.09;
  constexpr double largest = 2e9;  // SMPI reads the sizes as ints.
  std::set<double> edges{0, eager_limit.value - 1};
  for (const MessageCost* cost : {&fabric, &local}) {
    for (const auto& [size, time] : cost->overheads) edges.insert(std::min(std::floor(size.value), largest));
  }
  const double last = *edges.rbegin();
  for (std::int64_t size = 1; static_cast<double>(size) < last;) {
    edges.insert(static_cast<double>(size));
    size = std::llround(std::ceil(static_cast<double>(size) * widening));
  }
  return edges;
}

/// All but the time on the wire, where SMPI sends the envelope too.
Seconds fixed_time(const MessageCost& cost, Bytes size) {
  return std::max(cost.latency + cost.overhead(size) - simgrid_names::envelope / cost.bandwidth,
                  simgrid_names::least_latency);
}

/// Solves "factor * latency + overhead = fixed time" for both kinds of route.
Seconds receive_overhead(const MessageCost& fabric, const MessageCost& local, Bytes size) {
  const Seconds gap = route_latency(fabric) - route_latency(local);
  if (size >= eager_limit || gap <= Seconds{}) return {};
  const Seconds far = fixed_time(fabric, size);
  const double factor = (far - fixed_time(local, size)) / gap;
  const Seconds overhead = std::min(far - route_latency(fabric) * factor, far - simgrid_names::least_latency);
  // SimGrid warns of a shorter sleep.
  return overhead < simgrid_names::least_latency ? Seconds{} : overhead;
}

}  // namespace

Seconds route_latency(const MessageCost& cost) { return std::max(cost.latency, simgrid_names::least_latency); }

MessageTables message_tables(const MessageCost& fabric, const MessageCost& local) {
  const auto factor = [&](Bytes size) {
    return (fixed_time(fabric, size) - receive_overhead(fabric, local, size)) / route_latency(fabric);
  };
  const auto overhead = [&](Bytes size) { return receive_overhead(fabric, local, size).value; };
  // An empty message costs what one byte does.
  MessageTables tables{fmt::format("0:{:.5g}", factor(Bytes{1})), ""};
  const std::set<double> edges = table_edges(fabric, local);
  for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
    const double top = std::next(edge) == edges.end() ? *edge + 1 : *std::next(edge);
    const Bytes typical{(*edge + 1 + top) / 2};
    tables.latency_factors += fmt::format(";{:.0f}:{:.5g}", *edge + simgrid_names::envelope.value, factor(typical));
    if (typical < eager_limit) tables.receive_overheads += fmt::format("{:.0f}:{:.5g}:0;", *edge, overhead(typical));
  }
  return tables;
}

}  // namespace twinrack
