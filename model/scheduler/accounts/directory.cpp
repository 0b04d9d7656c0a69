#include "model/scheduler/accounts/directory.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "model/base/text.hpp"

namespace twinrack {
Directory::Directory(const Cluster& cluster, std::span<const Job> jobs, Symbol known_user)
    : associations_(cluster.accounting.associations),
      qos_(cluster.accounting.qos),
      default_qos_(cluster.accounting.default_qos.empty() ? Symbol("normal") : cluster.accounting.default_qos),
      enforce_associations_(cluster.slurm.enforce_associations && !associations_.empty()),
      // A site's files may leave its accounts out altogether; then nothing says that a QOS does not exist.
      enforce_qos_(cluster.slurm.enforce_qos && !(associations_.empty() && qos_.empty())),
      refuses_unknown_qos_(enforce_qos_ || (cluster.slurm.refuses_unknown_qos && !qos_.empty())) {
  if (associations_.empty() && cluster.slurm.priority.fair_share_weight > 0) derive_associations(jobs, known_user);
  const Symbol root("root");
  if (!associations_.empty() && std::ranges::count(associations_, root, &Association::user) == 0) {
    // Slurm always has the user root, who takes a share and a place in Fair Tree's ranking.
    associations_.push_back({.account = root, .user = root, .parent = 0, .is_default = true});
  }

  add_qos(default_qos_);
  for (int i = 0; i < std::ssize(associations_); ++i) {
    by_user_[associations_[i].user].push_back(i);
    add_qos(associations_[i].default_qos);
    for (const Symbol name : associations_[i].qos) add_qos(name);
  }
  listed_qos_ = qos_.size();
  for (const Job& job : jobs) add_qos(job.qos);
}

void Directory::derive_associations(std::span<const Job> jobs, Symbol known_user) {
  associations_.push_back({.account = Symbol("root")});
  std::unordered_map<Symbol, int> accounts{{Symbol(), 0}};
  std::unordered_map<Symbol, std::vector<Symbol>> accounts_of_user;
  if (!known_user.empty()) {
    accounts_of_user[known_user].emplace_back();
    associations_.push_back({.user = known_user, .parent = 0, .is_default = true});
  }
  for (const Job& job : jobs) {
    std::vector<Symbol>& known = accounts_of_user[job.user];
    if (job.user.empty() || std::ranges::find(known, job.account) != known.end()) continue;
    known.push_back(job.account);
    const auto [account, is_new] = accounts.try_emplace(job.account, static_cast<int>(associations_.size()));
    if (is_new) associations_.push_back({.account = job.account, .parent = 0});
    associations_.push_back(
        {.account = job.account, .user = job.user, .parent = account->second, .is_default = job.account.empty()});
  }
}

void Directory::add_qos(Symbol name) {
  if (!name.empty() && find_qos(name) < 0) qos_.push_back({.name = name});
}

int Directory::find_qos(Symbol name) const {
  auto found = std::ranges::find(qos_, name, &Qos::name);
  if (found == qos_.end())
    found = std::ranges::find_if(qos_, [&](const Qos& qos) { return equal_ignoring_case(qos.name.str(), name.str()); });
  return found == qos_.end() ? -1 : static_cast<int>(found - qos_.begin());
}

int Directory::find_association(Symbol user, Symbol account, Symbol partition) const {
  const auto listed = by_user_.find(user);
  if (user.empty() || listed == by_user_.end()) return -1;
  const std::vector<int>& own = listed->second;
  if (account.empty()) {
    const auto preferred = std::ranges::find_if(own, [&](int i) { return associations_[i].is_default; });
    account = associations_[preferred == own.end() ? own.front() : *preferred].account;
  }
  int found = -1;
  for (const int i : own) {
    if (associations_[i].account != account) continue;
    if (associations_[i].partition == partition) return i;
    if (associations_[i].partition.empty()) found = i;
  }
  return found;
}

Directory::Membership Directory::find(Symbol user, Symbol account, Symbol qos, Symbol partition, bool is_logged) const {
  Membership member{.association = find_association(user, account, partition), .account = account};
  const Association none;
  const Association& association = member.association < 0 ? none : associations_[member.association];
  if (member.association >= 0) member.account = association.account;
  if (qos.empty()) qos = association.default_qos;
  if (qos.empty()) qos = association.qos.size() == 1 ? association.qos.front() : default_qos_;
  member.qos = find_qos(qos);

  if (member.association < 0 && enforce_associations_) {
    member.refusal =
        Symbol(fmt::format("Invalid account or account/partition combination specified: {} has {}", user.str(),
                           account.empty() ? "no account" : "no association with " + account.str()));
  } else if (member.qos < 0 || member.qos >= static_cast<int>(listed_qos_)) {
    if (refuses_unknown_qos_ && (member.qos < 0 || !is_logged))
      member.refusal = Symbol(fmt::format("Invalid qos specification: there is no QOS {}", qos.str()));
  } else if (enforce_qos_ && !association.qos.empty() &&
             std::ranges::none_of(association.qos, [&](Symbol name) { return find_qos(name) == member.qos; })) {
    member.refusal = Symbol(fmt::format("Invalid qos specification: {} may not use {}", user.str(), qos.str()));
  }
  if (member.qos < 0) member.qos = find_qos(default_qos_);
  return member;
}

}  // namespace twinrack
