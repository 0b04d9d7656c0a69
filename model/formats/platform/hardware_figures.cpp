#include "model/formats/platform/hardware_figures.hpp"

#include <algorithm>
#include <set>

#include "model/base/hostlist.hpp"
#include "model/base/quantity_text.hpp"
#include "model/formats/platform/node_groups.hpp"

namespace twinrack {
namespace {

/// Leaves `amount` as it is if the field is missing.
template <class Amount>
void read_positive(const Field& field, std::optional<Amount> (Field::*getter)() const, Amount& amount) {
  amount = (field.*getter)().value_or(amount);
  if (amount < Amount{1}) field.fail_expecting("more than 0");
}

void read_message_cost(const Field& field, MessageCost& cost) {
  cost.latency = field["latency"].duration().value_or(cost.latency);
  if (cost.latency > minute) field["latency"].fail_expecting("at most a minute");
  read_positive(field["bandwidth"], &Field::bandwidth, cost.bandwidth);
  std::set<double> sizes;
  for (const Field& entry : field["overheads"].entries()) {
    const std::optional<Bytes> size = parse_bytes(entry.key());
    if (!size || *size < Bytes{1}) entry.fail("the key should be a message size with its unit, such as 4KiB");
    if (!sizes.insert(size->value).second) entry.fail("this size is given twice; keep one");
    cost.overheads.push_back({*size, *entry.required().duration()});
    if (*entry.duration() > minute) entry.fail_expecting("at most a minute");
  }
  std::ranges::stable_sort(cost.overheads, {}, [](const MessageCost::Overhead& point) { return point.size.value; });
}

void read_disks(const Field& field, Disks& disks) {
  read_positive(field["read_bandwidth"], &Field::bandwidth, disks.read_bandwidth);
  read_positive(field["write_bandwidth"], &Field::bandwidth, disks.write_bandwidth);
}

std::optional<Power> read_power(const Field& field) {
  if (!field) return std::nullopt;
  const auto watts = [](const Field& value) {
    return *value.required().parsed(parse_power, "a power with its unit, such as 200W");
  };
  if (field.is_scalar()) return Power{watts(field), watts(field)};
  field.allow_only({"idle", "busy"});
  const Power power{watts(field["idle"]), watts(field["busy"])};
  if (power.busy < power.idle) field["busy"].fail_expecting("at least the idle power");
  return power;
}

void read_gpu_figures(const Field& field, GpuFigures& gpu) {
  field.allow_only({"speed", "memory_bandwidth", "pcie", "nvlink", "power"});
  read_positive(field["speed"], &Field::speed, gpu.speed);
  read_positive(field["memory_bandwidth"], &Field::bandwidth, gpu.memory_bandwidth);
  read_positive(field["pcie"], &Field::bandwidth, gpu.pcie);
  if (field["nvlink"]) read_positive(field["nvlink"], &Field::bandwidth, gpu.nvlink.emplace());
  gpu.power = read_power(field["power"]).value_or(gpu.power);
}

void read_logins(const Field& login, Cluster& cluster) {
  constexpr std::size_t most_others = 100;
  const auto read_size = [](const Field& field, LoginNode& host) {
    host.cores = field["cores"].integer(1, 65'535).value_or(host.cores);
    read_positive(field["speed"], &Field::speed, host.core_speed);
  };
  login.allow_only({"name", "cores", "speed", "others"});
  cluster.login.name = login["name"].text().value_or(cluster.login.name);
  check_name(login["name"], cluster.login.name);
  read_size(login, cluster.login);
  for (const Field& other : login["others"].entries()) {
    other.allow_only({"cores", "speed"});
    check_name(other, other.key());
    if (cluster.find_login(other.key())) other.fail("the first login node has this name; give each its own");
    if (cluster.other_logins.size() == most_others) other.fail("there are more than 100, which is the limit");
    LoginNode host{other.key(), cluster.login.cores, cluster.login.core_speed};
    read_size(other, host);
    cluster.other_logins.push_back(std::move(host));
  }
}

}  // namespace

NodeFigures read_node_figures(const Field& group) {
  NodeFigures node;
  read_positive(group["speed"], &Field::speed, node.core_speed);
  node.smt_gain = group["smt_gain"].number(1, 8).value_or(node.smt_gain);
  read_positive(group["memory_bandwidth"], &Field::bandwidth, node.memory_bandwidth);
  read_positive(group["core_memory_bandwidth"], &Field::bandwidth, node.core_memory_bandwidth);
  for (const Field& kernel : group["kernel_speeds"].entries())
    read_positive(kernel, &Field::speed, node.kernel_speeds[kernel.key()]);
  group["local_mpi"].allow_only({"latency", "bandwidth", "overheads"});
  read_message_cost(group["local_mpi"], node.local_mpi);
  read_positive(group["ethernet"], &Field::bandwidth, node.ethernet);
  group["scratch"].allow_only({"read_bandwidth", "write_bandwidth"});
  read_disks(group["scratch"], node.scratch);
  node.power = read_power(group["power"]);
  read_gpu_figures(group["gpu"], node.gpu);
  return node;
}

void read_services(const Field& platform, Cluster& cluster) {
  read_logins(platform["login"], cluster);
  const Field network = platform["network"];
  const Field storage = platform["storage"];
  network.allow_only({"name", "bandwidth", "latency", "overheads", "nodes_per_leaf", "oversubscription"});
  storage.allow_only({"name", "capacity", "home_quota", "read_bandwidth", "write_bandwidth"});
  if (network || storage) {
    Fabric& fabric = cluster.fabric.emplace();
    fabric.name = network["name"].text().value_or(fabric.name);
    read_message_cost(network, fabric);
    fabric.nodes_per_leaf = network["nodes_per_leaf"].integer(1, max_nodes).value_or(0);
    fabric.oversubscription = network["oversubscription"].number(1, 1'000).value_or(1);
    if (fabric.oversubscription > 1 && fabric.nodes_per_leaf == 0) {
      network["oversubscription"].fail("one switch is never oversubscribed; give network.nodes_per_leaf too");
    }
  }
  if (storage) {
    Storage& server = cluster.storage.emplace();
    server.name = storage["name"].text().value_or(server.name);
    read_positive(storage["capacity"], &Field::bytes, server.capacity);
    server.home_quota = storage["home_quota"].bytes();
    read_disks(storage, server);
  }
}

}  // namespace twinrack
