#include "model/formats/sacctmgr.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_set>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/formats/platform/accounting_keys.hpp"
#include "model/formats/platform/slurm_values.hpp"
#include "model/formats/slurm_files/sacctmgr_text.hpp"

namespace twinrack {
namespace {

constexpr std::size_t most_associations = 1'000'000;
constexpr std::size_t most_qos = 10'000;
constexpr int deepest_account = 100;
constexpr std::string_view bare_qos_note = "the accounts name QOS without their limits";

std::string name_in(const Field& settings, std::string_view key) {
  for (const Document& setting : settings.document().children) {
    if (accounting_key(setting.key) == accounting_key(key)) return std::string(trimmed(setting.scalar));
  }
  return "";
}

/// Roughly whether it is more than a name.
bool has_settings(const Qos& qos) {
  const auto limits = [](const SharedLimits& one) {
    return one.tres != unlimited_tres || one.running_jobs != no_limit || one.submitted_jobs != no_limit;
  };
  return qos.priority > 0 || limits(qos.group) || limits(qos.per_user) || limits(qos.per_account) ||
         qos.per_job.tres != unlimited_tres || qos.per_job.wall != never || !qos.preempts.empty();
}

/// Adds to the tree of associations. Slurm keeps the names of accounts in lower case.
class AccountingBuilder {
public:
  AccountingBuilder(Accounting& accounting, Reading& reading) : accounting_(accounting), reading_(reading) {
    for (int i = 0; i < std::ssize(accounting.associations); ++i) {
      const Association& old = accounting.associations[i];
      index_.emplace(Key{old.account.str(), old.user.str(), old.partition.str()}, i);
    }
    for (const Qos& qos : accounting.qos) {
      if (has_settings(qos)) earlier_qos_.insert(qos.name.str());
    }
  }

  void add_qos(std::string_view name, const Field& settings) {
    if (name.empty()) settings.fail("this QOS has no name");
    if (accounting_.qos.size() == most_qos)
      settings.fail(fmt::format("there are more than {} QOS, which is the limit", most_qos));
    // An earlier file may have asked for just this one.
    std::erase_if(reading_.notes, [](const std::string& note) { return note.starts_with(bare_qos_note); });
    Qos qos = read_qos(name, settings, reading_);
    if (earlier_qos_.erase(qos.name.str()) > 0) {
      reading_.notes.push_back(
          located(settings.where(), fmt::format("the QOS {} replaces the one defined before", qos.name.str())));
    }
    const auto old = std::ranges::find(accounting_.qos, qos.name, &Qos::name);
    (old == accounting_.qos.end() ? accounting_.qos.emplace_back() : *old) = std::move(qos);
  }

  void use_cluster(std::string_view name, const Field& source) {
    if (cluster_.empty()) cluster_ = name;
    if (name.empty() || equal_ignoring_case(name, cluster_)) return;
    source.fail(
        fmt::format("the file holds two clusters, {0} and {1}; list one, with `sacctmgr dump {0}`", cluster_, name));
  }

  std::optional<int> find_account(std::string_view name) {
    const std::string account = lowered(name);
    if (index_.empty()) add({"root", "", ""}, -1, {});
    const auto found = index_.find({account, "", ""});
    return found == index_.end() ? std::nullopt : std::optional(found->second);
  }

  int known_account(std::string_view name, const Field& source) {
    if (const auto account = find_account(name)) return *account;
    source.fail(fmt::format("the parent '{}' is not an account yet; define it further up", name));
  }

  int add_account(std::string_view name, int parent, const Field& settings) {
    if (name.empty()) settings.fail("this account has no name");
    const int account = add({lowered(name), "", ""}, parent, settings.where());
    int depth = 0;
    for (int above = account; above >= 0; above = accounting_.associations[above].parent) ++depth;
    if (depth > deepest_account)
      settings.fail(fmt::format("accounts are nested more than {} deep, which is the limit", deepest_account));
    read_association(settings, accounting_.associations[account], reading_);
    return account;
  }

  void add_user(std::string_view name, int account, const Field& settings) {
    if (name.empty()) settings.fail("this user has no name");
    const std::string& account_name = accounting_.associations[account].account.str();
    Association& user = accounting_.associations[add({account_name, std::string(name), name_in(settings, "Partition")},
                                                     account, settings.where())];
    read_association(settings, user, reading_);
    if (const std::string usual = lowered(name_in(settings, "DefaultAccount")); !usual.empty())
      user.is_default = usual == account_name;
  }

  /// A user whose default account is not given gets the first one listed.
  void finish() {
    std::map<std::string, Symbol> usual;
    for (const Association& one : accounting_.associations) {
      if (one.is_default) usual.try_emplace(one.user.str(), one.account);
    }
    std::set<std::string> guessed;
    bool was_a_choice = false;
    for (Association& one : accounting_.associations) {
      if (one.user.empty()) continue;
      const auto [entry, is_new] = usual.try_emplace(one.user.str(), one.account);
      if (is_new) guessed.insert(one.user.str());
      one.is_default = entry->second == one.account;
      was_a_choice |= !one.is_default && guessed.contains(one.user.str());
    }
    if (was_a_choice)
      reading_.notes.emplace_back(
          "some users have several accounts and no default, so the first is taken; `sacctmgr dump` gives the defaults");
    add_named_qos();
  }

private:
  using Key = std::tuple<std::string, std::string, std::string>;  ///< Account, user and partition.

  int add(const Key& key, int parent, Location where) {
    std::vector<Association>& all = accounting_.associations;
    const auto [entry, is_new] = index_.try_emplace(key, static_cast<int>(all.size()));
    if (!is_new) return entry->second;
    if (all.size() == most_associations)
      throw InputError(
          where, fmt::format("there are more than {}, which is the limit", counted(most_associations, "association")));
    Association added = parent >= 0 ? all[parent] : Association{};
    added.account = Symbol(std::get<0>(key));
    added.user = Symbol(std::get<1>(key));
    added.partition = Symbol(std::get<2>(key));
    added.parent = parent;
    added.shares = 1;
    added.usage = 0;
    added.shares_of_parent = false;
    added.group = {};
    all.push_back(std::move(added));
    return entry->second;
  }

  /// A dump from Slurm 22.05 names each QOS but does not describe it.
  void add_named_qos() {
    std::unordered_set<Symbol> known;
    for (const Qos& qos : accounting_.qos) known.insert(qos.name);
    std::string bare;
    for (const Association& one : accounting_.associations) {
      for (const Symbol name : one.qos) {
        if (!known.insert(name).second) continue;
        accounting_.qos.push_back({.name = name});
        if (name.str() != "normal") bare += (bare.empty() ? "" : ", ") + name.str();
      }
    }
    if (!bare.empty())
      reading_.notes.push_back(
          fmt::format("{} ({:.100}); these come from `sacctmgr show qos -P`", bare_qos_note, bare));
  }

  Accounting& accounting_;
  Reading& reading_;
  std::map<Key, int> index_;
  std::set<std::string> earlier_qos_;
  std::string cluster_;
};

/// Takes a dump's lines and a table's rows in the order of the file.
class RecordReader {
public:
  RecordReader(AccountingBuilder& builder, Reading& reading) : builder_(builder), reading_(reading) {}

  void read(SacctmgrRecord kind, const Document& record) {
    const Field settings(record);
    switch (kind) {
      case SacctmgrRecord::Qos: builder_.add_qos(record.key, settings); break;
      case SacctmgrRecord::Cluster:
        builder_.use_cluster(record.key, settings);
        builder_.add_account("root", -1, settings);
        break;
      case SacctmgrRecord::Parent:
        parent_ = record.key;
        builder_.known_account(parent_, settings);
        break;
      case SacctmgrRecord::Account:
        builder_.add_account(record.key, builder_.known_account(parent_, settings), settings);
        break;
      case SacctmgrRecord::User:
        builder_.add_user(record.key, builder_.known_account(parent_, settings), settings);
        break;
      case SacctmgrRecord::AssociationRow: read_row(record); break;
    }
  }

private:
  void read_row(const Document& record) {
    const Field settings(record);
    const std::string_view name = trimmed(record.key);
    const std::string user = name_in(settings, "User");
    builder_.use_cluster(name_in(settings, "Cluster"), settings);
    const auto known = builder_.find_account(name);
    if (user.empty()) {
      builder_.add_account(name, parent_of(record, known.has_value()), settings);
      return;
    }
    const Document none = Document::map(record.where);
    builder_.add_user(user, known ? *known : builder_.add_account(name, 0, Field(none)), settings);
  }

  /// From the row's parent column, or from the blanks that `tree` puts before each account.
  int parent_of(const Document& record, bool is_known) {
    const std::size_t indent = record.key.find_first_not_of(' ');
    while (!path_.empty() && path_.back().first >= indent) path_.pop_back();
    const std::size_t depth = path_.size();
    path_.emplace_back(indent, trimmed(record.key));
    const Field settings(record);
    if (const std::string parent = name_in(settings, "ParentName"); !parent.empty())
      return builder_.known_account(parent, settings);
    if (depth > 0) return builder_.known_account(path_[depth - 1].second, settings);
    if (!is_known && ++orphans_ == 2) {
      reading_.notes.emplace_back(
          "the listing does not show which account is under which, so all are put under root; `sacctmgr dump` gives "
          "the tree");
    }
    return 0;
  }

  AccountingBuilder& builder_;
  Reading& reading_;
  std::string parent_ = "root";
  std::vector<std::pair<std::size_t, std::string>> path_;  ///< From root to the last account, each with its indent.
  int orphans_ = 0;
};

}  // namespace

void read_sacctmgr(const TextFile& file, Accounting& accounting, std::vector<std::string>& notes) {
  note_if_cut_short(file, notes);
  Reading reading{notes, true};
  AccountingBuilder builder(accounting, reading);
  RecordReader reader(builder, reading);
  for_each_sacctmgr_record(file, [&](SacctmgrRecord kind, const Document& record) { reader.read(kind, record); });
  builder.finish();
  reading.unmodelled.report(notes);
}

}  // namespace twinrack
