#include "model/live/anonymise.hpp"

#include <algorithm>

#include "model/base/text.hpp"
#include "model/formats/platform/slurm_values.hpp"

namespace twinrack::live {

Symbol Anonymiser::partition(Symbol name) {
  const auto [entry, is_new] = partition_names_.try_emplace(name, name);
  const auto is_in_name = [lower = lowered(name.str())](const std::string& owner) {
    return !owner.empty() && owner != "root" && lower.find(lowered(owner)) != std::string::npos;
  };
  if (is_new && std::ranges::any_of(owners_, is_in_name)) entry->second = partitions_(name);
  return entry->second;
}

std::string Anonymiser::renamed(std::string_view key, std::string_view list) {
  const std::string kind = squashed(key);
  const bool is_account = is_one_of(kind, "account parentname defaultaccount allowaccounts denyaccounts");
  const bool is_qos = is_one_of(kind, "qos defqos allowqos denyqos name preempt");
  const bool is_partition = is_one_of(kind, "partition alternate");
  if ((!is_account && !is_qos && !is_partition && kind != "user") || list == "ALL") return std::string(list);
  std::string names;
  for (std::string_view word : split(list, ",")) {
    names += names.empty() ? "" : ",";
    if (word.starts_with('+') || word.starts_with('-')) {
      names += word.front();
      word.remove_prefix(1);
    }
    const Symbol name(is_account || is_qos ? lowered(word) : std::string(word));
    names += (is_account ? accounts_(name) : is_qos ? qos(name) : is_partition ? partition(name) : users_(name)).str();
  }
  return names;
}

void Anonymiser::rename_platform(Document& platform) {
  for (Document& entry : platform.section("partitions").children) {
    entry.key = partition(Symbol(entry.key)).str();
    std::erase_if(entry.children,
                  [](const Document& setting) { return is_one_of(squashed(setting.key), "allowgroups allocnodes"); });
    for (Document& setting : entry.children) setting.scalar = renamed(setting.key, setting.scalar);
  }
  // These can be paths, or hold the names of scripts and machines.
  std::erase_if(platform.section("slurm").children, [](const Document& setting) {
    return setting.scalar.starts_with('/') || is_one_of(setting.key, "SuspendExcParts");
  });
}

void Anonymiser::apply(Observation& observation) {
  owners_.clear();
  for (const Table::Row& row : observation.associations.rows) {
    for (const auto& [column, cell] : row) {
      if (is_one_of(column, "User Account")) owners_.push_back(cell);
    }
  }
  for (const ObservedJob& job : observation.jobs) owners_.insert(owners_.end(), {job.user.str(), job.account.str()});
  rename_platform(observation.platform);
  for (Table* table : {&observation.associations, &observation.qos}) {
    for (Table::Row& row : table->rows) {
      for (auto& [column, cell] : row) cell = renamed(column, cell);
    }
  }
  for (std::vector<ObservedJob>* jobs : {&observation.jobs, &observation.past}) {
    for (ObservedJob& job : *jobs) {
      job.name = jobs_(job.name);
      job.user = users_(job.user);
      job.account = Symbol(renamed("Account", job.account.str()));
      job.qos = Symbol(renamed("QOS", job.qos.str()));
      job.partition = Symbol(renamed("Partition", job.partition.str()));
      job.reservation = reservations_(job.reservation);
      // Slurm's codes are single words. A longer reason is a message, which can name anything.
      if (job.reason.str().find_first_of("_:") != std::string::npos) job.reason = Symbol("Other");
    }
  }
  for (ObservedReservation& reservation : observation.reservations) {
    reservation.name = reservations_(Symbol(reservation.name)).str();
    for (Symbol& user : reservation.users) user = users_(user);
    for (Symbol& account : reservation.accounts) account = accounts_(Symbol(lowered(account.str())));
  }
  for (ObservedNode& node : observation.nodes) node.reason = "withheld";
  for (Gap& gap : observation.gaps) gap.cause.clear();
  observation.platform_notes.clear();
}

}  // namespace twinrack::live
