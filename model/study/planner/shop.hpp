#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/study/study.hpp"

namespace twinrack::study {

/// How many of each item of the price list.
using Basket = std::vector<int>;

/// Turns a basket into the settings that make it so, and into its price and power.
class Shop {
public:
  struct Quote {
    std::vector<Option::Line> lines;
    double price = 0, electricity = 0;
    std::optional<Watts> peak;

    double cost() const { return price + electricity; }
  };

  /// New hardware is taken to be busy for the share `load` of its life. Throws InputError if an item does not fit the
  /// cluster, or if a power cap or a price of electricity needs a figure that is missing.
  Shop(const Study& study, const Scene& today, double load);

  std::size_t size() const { return items_.size(); }
  int step(std::size_t item) const { return items_[item].step; }
  int most(std::size_t item) const { return most_[item]; }
  bool may_save_power(std::size_t item) const { return items_[item].kind == Item::Kind::Settings; }

  /// Nothing if it is past an item's `most`, the budget or the power cap, or if two of its items set the same key.
  /// An empty basket always has one.
  const std::optional<Quote>& quote(const Basket& basket);
  std::vector<std::string> settings_for(const Basket& basket) const;

private:
  void check(const Item& item) const;
  int default_most(const Item& item) const;
  int group_number(const Item& item) const;
  std::vector<NodeId> nodes_of(const Item& item) const;
  int units_in(const Basket& basket, std::size_t item) const;
  void add_node_types(const Basket& basket, std::vector<std::string>& settings) const;
  Cluster cluster_with(const std::vector<std::string>& settings) const;
  std::optional<Quote> work_out(const Basket& basket) const;

  const Study& study_;
  const std::vector<Item>& items_;
  Cluster cluster_;
  Document platform_;
  double load_;
  std::vector<int> most_;
  std::map<Basket, std::optional<Quote>> quotes_;
};

}  // namespace twinrack::study
