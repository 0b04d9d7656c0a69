#include "model/study/planner/shop.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "model/analysis/consumption.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/field.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack::study {
namespace {

constexpr double hours_in_a_year = 8'766;

std::string_view key_of(std::string_view setting) { return setting.substr(0, setting.find('=')); }

bool holds(const std::vector<NodeId>& nodes, NodeId node) { return std::ranges::binary_search(nodes, node); }

}  // namespace

Shop::Shop(const Study& study, const Scene& today, double load)
    : study_(study),
      items_(study.prices.items),
      cluster_(today.cluster),
      platform_(parse_yaml(today.platform_yaml, Symbol("the platform"))),
      load_(load) {
  const auto require_power = [&](const Cluster& cluster, Location where) {
    if (!study.power_cap && !study.prices.price_per_kwh) return;
    for (const NodeGroup& group : cluster.groups) {
      if (!group.figures.power || group.gpu_count() == 0 || group.figures.gpu.power.busy > Watts{}) continue;
      throw InputError(where, fmt::format("the power of the nodes '{0}' leaves out their GPUs; give that of one as in "
                                          "`set: {{nodes.{0}.gpu.power: {{idle: 60W, busy: 400W}}}}`",
                                          group.name));
    }
    if (power_of(cluster)) return;
    const auto unknown =
        std::ranges::find_if(cluster.groups, [](const NodeGroup& group) { return !group.figures.power; });
    throw InputError(where, fmt::format("{0} needs the power of the nodes '{1}'; give it as in `set: "
                                        "{{nodes.{1}.power: {{idle: 200W, busy: 500W}}}}`",
                                        study.power_cap ? "`power_cap`" : "a price of electricity", unknown->name));
  };
  require_power(cluster_, study.where);
  for (const Item& item : items_) check(item);
  for (std::size_t i = 0; i < size(); ++i) {
    most_.push_back(items_[i].most.value_or(default_most(items_[i])));
    Basket one(size());
    one[i] = step(i);
    Cluster cluster;
    try {
      cluster = cluster_with(settings_for(one));
    } catch (const InputError& error) {
      throw InputError(items_[i].where, fmt::format("{}: {}", items_[i].name, error.what()));
    }
    require_power(cluster, items_[i].where);
  }
}

void Shop::check(const Item& item) const {
  const auto fail = [&](const std::string& message) { throw InputError(item.where, item.name + ": " + message); };
  if (!item.group.empty() && nodes_of(item).empty()) {
    std::vector<std::string_view> groups;
    groups.reserve(cluster_.groups.size());
    for (const NodeGroup& group : cluster_.groups) groups.emplace_back(group.name);
    fail(fmt::format("the platform has no nodes in a group '{}'; {}", item.group, suggestion(item.group, groups)));
  }
  if (item.kind == Item::Kind::NodeType && Field(platform_)["nodes"][item.name]) {
    fail("a new kind of node takes the item's name, but the platform has a group of that name; rename the item");
  }
  for (const std::string& name : item.partitions) {
    if (cluster_.find_partition(Symbol(name)) == nullptr) fail(fmt::format("the platform has no partition '{}'", name));
  }
}

int Shop::default_most(const Item& item) const {
  constexpr int a_few = 4;
  if (item.kind == Item::Kind::Settings || item.kind == Item::Kind::Memory) return item.step;
  if (item.kind == Item::Kind::Gpus) return std::max(a_few, item.step);
  if (study_.budget && item.price > 0) return static_cast<int>(std::min(*study_.budget / item.price, 10'000.0));
  return std::max({a_few, item.step, static_cast<int>(item.group.empty() ? 0 : nodes_of(item).size())});
}

int Shop::group_number(const Item& item) const {
  return static_cast<int>(std::ranges::find(cluster_.groups, item.group, &NodeGroup::name) - cluster_.groups.begin());
}

std::vector<NodeId> Shop::nodes_of(const Item& item) const {
  const int group = group_number(item);
  std::vector<NodeId> nodes;
  for (NodeId node = 0; node < std::ssize(cluster_.nodes); ++node) {
    if (cluster_.nodes[node].group == group) nodes.push_back(node);
  }
  return nodes;
}

/// An upgrade is paid for in every node of its group, the new ones too.
int Shop::units_in(const Basket& basket, std::size_t item) const {
  if (basket[item] == 0 || (items_[item].kind != Item::Kind::Gpus && items_[item].kind != Item::Kind::Memory))
    return basket[item];
  auto nodes = static_cast<int>(nodes_of(items_[item]).size());
  for (std::size_t other = 0; other < size(); ++other) {
    if (items_[other].kind == Item::Kind::Nodes && items_[other].group == items_[item].group) nodes += basket[other];
  }
  return basket[item] * nodes;
}

void Shop::add_node_types(const Basket& basket, std::vector<std::string>& settings) const {
  std::map<std::string, std::string> lists;
  const auto join = [&](const std::string& key, const std::vector<NodeId>& nodes, const Item& item) {
    lists.try_emplace(key, hostlist_of(cluster_, nodes)).first->second += (nodes.empty() ? "" : ",") + item.name;
  };
  for (std::size_t i = 0; i < size(); ++i) {
    const Item& item = items_[i];
    if (item.kind != Item::Kind::NodeType || basket[i] == 0) continue;
    Document group = item.group.empty() ? item.figures : Field(platform_)["nodes"][item.group].document();
    group.erase("names");
    group.set("count", Document::of(std::to_string(basket[i])));
    settings.push_back(fmt::format("nodes.{}={}", item.name, to_yaml_line(group)));
    if (!item.group.empty()) settings.push_back(fmt::format("nodes.{}={}", item.name, to_yaml_line(item.figures)));

    const NodeId neighbour =
        item.group.empty() ? static_cast<NodeId>(cluster_.nodes.size()) - 1 : nodes_of(item).back();
    for (const Partition& partition : cluster_.partitions) {
      const bool by_default = item.group.empty() ? partition.is_default : holds(partition.nodes, neighbour);
      if (item.partitions.empty() ? by_default : std::ranges::count(item.partitions, partition.name.str()) > 0) {
        join(fmt::format("partitions.{}.nodes", partition.name.str()), partition.nodes, item);
      }
    }
    for (const Switch& leaf : cluster_.switches) {
      if (leaf.level == 0 && holds(leaf.nodes, neighbour))
        join(fmt::format("switches.{}.nodes", leaf.name), leaf.nodes, item);
    }
  }
  for (const auto& [key, list] : lists) settings.push_back(fmt::format("{}={}", key, list));
}

std::vector<std::string> Shop::settings_for(const Basket& basket) const {
  // New groups come first: they spell out the partitions, which then follow the groups that grow.
  std::vector<std::string> settings;
  add_node_types(basket, settings);
  std::map<std::string, std::int64_t> totals;
  for (std::size_t i = 0; i < size(); ++i) {
    const Item& item = items_[i];
    if (basket[i] == 0) continue;
    const auto raise = [&](std::string_view key, std::int64_t now, std::int64_t each) {
      totals.try_emplace(fmt::format("nodes.{}.{}", item.group, key), now).first->second += each * basket[i];
    };
    if (item.kind == Item::Kind::Nodes) raise("count", std::ssize(nodes_of(item)), 1);
    if (item.kind == Item::Kind::Gpus) raise("gpus", cluster_.groups[group_number(item)].gpu_count(), 1);
    if (item.kind == Item::Kind::Memory) {
      raise("memory", Field(platform_)["nodes"][item.group]["memory"].required().memory()->value, item.size.value);
    }
    settings.insert(settings.end(), item.settings.begin(), item.settings.end());
  }
  for (const auto& [key, total] : totals)
    settings.push_back(fmt::format("{}={}{}", key, total, key.ends_with(".memory") ? "MB" : ""));
  return settings;
}

Cluster Shop::cluster_with(const std::vector<std::string>& settings) const {
  Document platform = platform_;
  for (const std::string_view setting : settings) {
    set_platform_value(platform, key_of(setting), setting.substr(key_of(setting).size() + 1));
  }
  std::vector<std::string> unused_notes;
  return build_cluster(platform, unused_notes);
}

std::optional<Shop::Quote> Shop::work_out(const Basket& basket) const {
  Quote quote;
  Watts besides;
  std::set<std::string_view> keys;
  for (std::size_t i = 0; i < size(); ++i) {
    if (basket[i] == 0) continue;
    if (basket[i] > most_[i]) return std::nullopt;
    for (const std::string& setting : items_[i].settings) {
      if (!keys.insert(key_of(setting)).second) return std::nullopt;
    }
    const int units = units_in(basket, i);
    quote.price += quote.lines.emplace_back(Option::Line{items_[i].name, units, units * items_[i].price}).price;
    besides += items_[i].power * units;
  }
  if (study_.budget && quote.price > *study_.budget) return std::nullopt;

  std::optional<Power> power;
  try {
    power = power_of(cluster_with(settings_for(basket)));
  } catch (const InputError&) {
    // Each item is sound by itself, so this many, or these together, cannot be built: 65 GPUs in a node.
    return std::nullopt;
  }
  const std::optional<Power> today = power_of(cluster_);
  if (!power || !today) return quote;
  quote.peak = power->busy + besides;
  if (study_.power_cap && *quote.peak > *study_.power_cap && !quote.lines.empty()) return std::nullopt;
  const Watts added = (power->idle - today->idle) * (1 - load_) + (power->busy - today->busy) * load_ + besides;
  const PriceList& prices = study_.prices;
  quote.electricity = std::round(added.value / 1e3 * prices.pue * hours_in_a_year * prices.lifetime_years *
                                 prices.price_per_kwh.value_or(0));
  // Hardware that saves power can pay for itself, but nothing is cheaper than no change.
  quote.electricity = std::max(quote.electricity, 0 - quote.price);
  return quote;
}

const std::optional<Shop::Quote>& Shop::quote(const Basket& basket) {
  const auto [known, is_new] = quotes_.try_emplace(basket);
  if (is_new) known->second = work_out(basket);
  return known->second;
}

}  // namespace twinrack::study
