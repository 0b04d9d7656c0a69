#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/base/units.hpp"
#include "model/formats/document.hpp"

namespace twinrack::study {

/// Something that can be bought.
struct Item {
  enum class Kind : std::uint8_t {
    Nodes,     ///< One more of `group`.
    NodeType,  ///< One node of a new group: `figures`, laid over those of `group` if there is one.
    Gpus,      ///< One more GPU in each node of `group`. The price is of one GPU.
    Memory,    ///< `size` more in each node of `group`. The price is for one node.
    Settings,  ///< Anything else, such as storage or a network.
  };

  std::string name;
  Location where;
  Kind kind = Kind::Settings;
  double price = 0;
  std::optional<int> most;
  int step = 1;  ///< It is bought in multiples of this.
  std::string group;
  Document figures;
  std::vector<std::string> partitions;  ///< That a new group joins. By default, those of `group`.
  Mebibytes size;
  std::vector<std::string> settings;
  Watts power;  ///< What each draws that the platform does not know of.
};

struct PriceList {
  std::string currency;
  bool is_example = false;
  std::optional<double> price_per_kwh;
  double pue = 1;  ///< The data centre's energy over the hardware's.
  double lifetime_years = 5;
  std::vector<Item> items;
};

}  // namespace twinrack::study
