#pragma once

#include "model/base/pseudonyms.hpp"
#include "model/live/reading/observation.hpp"

namespace twinrack::live {

/// Replaces the names of users, accounts, QOS, jobs and reservations, and of partitions that are named after a user or
/// an account, and drops all free text. A name gets the same stand-in in each observation.
class Anonymiser {
public:
  void apply(Observation& observation);
  Symbol user(Symbol name) { return users_(name); }

private:
  Symbol qos(Symbol name) { return name.str() == "normal" ? name : qos_(name); }
  Symbol partition(Symbol name);
  /// Renames each of a list's names by the kind that its `key` tells.
  std::string renamed(std::string_view key, std::string_view list);
  void rename_platform(Document& platform);

  Pseudonyms users_{"user"}, accounts_{"account"}, qos_{"qos"}, jobs_{"job"}, reservations_{"reservation"},
      partitions_{"partition"};
  std::vector<std::string> owners_;  ///< The users and accounts of the observation.
  std::unordered_map<Symbol, Symbol> partition_names_;
};

}  // namespace twinrack::live
