// Under SMPI the real computation takes no simulated time. These hooks charge what the platform would have taken.
#include "simgrid/smpi/smpi_hooks.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <unordered_map>

#include <simgrid/kernel/resource/NetworkModelIntf.hpp>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Exec.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/NetZone.hpp>

#include "model/cluster/hardware.hpp"
#include "model/formats/simgrid_names.hpp"
#include "simgrid/kernels/kernel.hpp"

namespace twinrack::kernel {
namespace {

namespace s4u = simgrid::s4u;
namespace property = simgrid_names::property;

double own_figure(const char* name) { return std::strtod(s4u::Host::current()->get_property(name), nullptr); }

MessageCost message_cost_in(const char* text) {
  std::istringstream words(text);
  MessageCost cost;
  words >> cost.latency.value >> cost.bandwidth.value;
  for (MessageCost::Overhead point; words >> point.size.value >> point.time.value;) cost.overheads.push_back(point);
  return cost;
}

/// The XML has room for one table of factors. Here the fabric and the inside of each node get their own.
void use_message_costs() {
  std::unordered_map<const s4u::Host*, MessageCost> inside;
  for (const s4u::Host* host : s4u::Engine::get_instance()->get_all_hosts()) {
    if (const char* const text = host->get_property(property::local_mpi)) inside[host] = message_cost_in(text);
  }
  s4u::Host::current()->get_englobing_zone()->get_network_model()->set_lat_factor_cb(
      [inside, fabric = message_cost_in(s4u::Host::current()->get_property(property::fabric))](
          double bytes, const s4u::Host* from, const s4u::Host* to, const auto& /*links*/, const auto& /*zones*/) {
        using simgrid_names::envelope;
        using simgrid_names::least_latency;
        // The file server has bandwidth only.
        if (!inside.contains(to)) return least_latency / std::max(fabric.latency, least_latency);
        const MessageCost& cost = from == to ? inside.at(to) : fabric;
        const Seconds wanted = cost.latency + cost.overhead(Bytes{bytes} - envelope) - envelope / cost.bandwidth;
        return std::max(wanted, least_latency) / std::max(cost.latency, least_latency);
      });
}

void stream(Bytes amount, BytesPerSecond most) {
  if (amount == Bytes{}) return;
  s4u::Host* const memory = s4u::Host::by_name(simgrid_names::memory_of(s4u::Host::current()->get_name()));
  s4u::this_actor::exec_init(amount.value)->set_bound(most.value)->set_host(memory)->wait();
}

}  // namespace

void stream_on_one_core(Bytes amount) { stream(amount, BytesPerSecond{own_figure(property::core_memory_bandwidth)}); }

/// It starts none. The first rank takes the chance to finish the platform.
void start_threads(const Call& call) {
  if (call.rank == 0) use_message_costs();
}

/// No other rank can take this one's share of the cores, so arithmetic is a plain wait.
void account(const Call& /*call*/, counts::Counts work) {
  if (work.operations > 0) s4u::this_actor::sleep_for(work.operations / own_figure(property::rank_speed));
  stream(Bytes{work.memory_bytes}, BytesPerSecond{own_figure(property::rank_memory_bandwidth)});
}

void account_write(const Call& /*call*/, double bytes) {
  s4u::Comm::sendto(s4u::Host::current(), s4u::Host::by_name(simgrid_names::file_server),
                    static_cast<std::uint64_t>(bytes));
}

}  // namespace twinrack::kernel
