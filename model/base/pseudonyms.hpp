#pragma once

#include <string>
#include <unordered_map>
#include <utility>

#include "model/base/symbol.hpp"

namespace twinrack {

/// Stand-ins for one kind of name: "user1", "user2"... in the order asked for. The empty name and "root" stay.
class Pseudonyms {
public:
  explicit Pseudonyms(std::string kind) : kind_(std::move(kind)) {}

  Symbol operator()(Symbol name) {
    if (name.empty() || name.str() == "root") return name;
    const auto [entry, is_new] = known_.try_emplace(name);
    if (is_new) entry->second = Symbol(kind_ + std::to_string(known_.size()));
    return entry->second;
  }

private:
  std::string kind_;
  std::unordered_map<Symbol, Symbol> known_;
};

}  // namespace twinrack
