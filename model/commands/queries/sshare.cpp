#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "model/commands/queries/tables.hpp"

namespace twinrack {
namespace {

constexpr auto sshare_options = std::to_array<OptionSpec>({{"accounts", 'A'},
                                                           {"all", 'a', Takes::Nothing},
                                                           {"format", 'o'},
                                                           {"long", 'l', Takes::Nothing},
                                                           {"noheader", 'n', Takes::Nothing},
                                                           {"parsable", 'p', Takes::Nothing},
                                                           {"parsable2", 'P', Takes::Nothing},
                                                           {"users", 'u'},
                                                           {"Users", 'U', Takes::Nothing}});
constexpr auto sshare_fields = std::to_array<FieldFormat::Field>({{"Account", -20},
                                                                  {"User"},
                                                                  {"RawShares"},
                                                                  {"NormShares", 11},
                                                                  {"RawUsage", 11},
                                                                  {"NormUsage", 11},
                                                                  {"EffectvUsage", 13},
                                                                  {"FairShare"},
                                                                  {"LevelFS"},
                                                                  {"GrpTRESMins", 30},
                                                                  {"TRESRunMins", 30}});

class ShareTree {
public:
  explicit ShareTree(const Query& query)
      : shares_(query.state.shares),
        is_fair_tree_(query.cluster.slurm.priority.fair_tree),
        children_(shares_.size()),
        shares_below_(shares_.size()),
        minutes_(shares_.size()) {
    for (int i = 1; i < std::ssize(shares_); ++i) {
      const int parent = std::max(0, shares_[i].parent);
      children_[parent].push_back(i);
      if (!shares_[i].shares_of_parent) shares_below_[parent] += shares_[i].shares;
    }
    for (std::vector<int>& siblings : children_) {
      std::ranges::sort(siblings, {}, [&](int i) {
        return std::tuple(shares_[i].user.empty(), shares_[i].user.str(), shares_[i].account.str());
      });
    }
    std::map<std::pair<std::string_view, std::string_view>, int> places;
    for (int i = 0; i < std::ssize(shares_); ++i)
      places.try_emplace({shares_[i].user.str(), shares_[i].account.str()}, i);
    for (const JobRecord& job : query.state.jobs) {
      if (!job.holds_nodes() || job.time_limit == never) continue;
      const auto own = places.find({job.user.str(), job.account.str()});
      const double left = std::max(job.time_limit - job.elapsed, {}) / minute;
      const auto times = [&](std::int64_t amount) {
        return static_cast<std::int64_t>(static_cast<double>(amount) * left);
      };
      for (int i = own == places.end() ? -1 : own->second; i >= 0; i = shares_[i].parent)
        minutes_[i] +=
            {times(job.tres.cpus), {times(job.tres.memory.value)}, times(job.tres.gpus), times(job.tres.nodes)};
    }
  }

  /// Depth first.
  void visit(const std::function<void(const ShareRecord&, const std::array<std::string, sshare_fields.size()>&)>& see,
             int i = 0, int depth = 0, double parents_part = 1) const {
    const ShareRecord& own = shares_[i];
    const ShareRecord& parent = shares_[std::max(0, own.parent)];
    const double siblings = shares_below_[std::max(0, own.parent)];
    const auto ratio = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
    const auto real = [](double value) { return fmt::format("{:.6f}", value); };
    const double part = i == 0                 ? (is_fair_tree_ ? 0 : 1)
                        : own.shares_of_parent ? parents_part
                                               : ratio(own.shares, siblings) * (is_fair_tree_ ? 1 : parents_part);
    const double used = i == 0 ? 1 : ratio(own.usage, (is_fair_tree_ ? parent : shares_.front()).usage);
    const Tres& left = minutes_[i];
    const auto unless_root = [&](const std::string& text) { return i == 0 ? "" : text; };
    see(own, {std::string(depth, ' ') + (own.account.empty() ? "root" : own.account.str()), own.user.str(),
              unless_root(own.shares_of_parent ? "parent" : fmt::format("{:.0f}", own.shares)), real(part),
              fmt::format("{:.0f}", own.usage), unless_root(real(ratio(own.usage, shares_.front().usage))), real(used),
              own.user.empty() && is_fair_tree_ ? "" : unless_root(real(own.factor)),
              unless_root(used > 0 ? real(part / used) : "inf"), "",
              fmt::format("cpu={0},mem={1},energy=0,node={2},billing={0},fs/disk=0,vmem=0,pages=0,gres/gpu={3}",
                          left.cpus, left.memory.value, left.nodes, left.gpus)});
    for (const int child : children_[i]) visit(see, child, depth + 1, part);
  }

private:
  const std::vector<ShareRecord>& shares_;
  bool is_fair_tree_;
  std::vector<std::vector<int>> children_;
  std::vector<double> shares_below_;
  std::vector<Tres> minutes_;  ///< What running jobs may still use.
};

}  // namespace

std::string sshare(const Query& query) {
  const QueryOptions options(query, sshare_options);
  const std::string usual =
      options.has("long") ? "all" : "Account,User,RawShares,NormShares,RawUsage,EffectvUsage,FairShare";
  const FieldFormat format(options, options.value("format").value_or(usual), sshare_fields);
  std::string text = format.header();
  if (query.state.shares.empty()) return text;
  ShareTree(query).visit([&](const ShareRecord& share, const auto& cells) {
    const bool is_shown = share.user.empty()     ? !options.has("Users")
                          : options.has("users") ? options.allows("users", share.user.str())
                                                 : options.has("all") || share.user == query.user;
    if (is_shown && options.allows("accounts", share.account.str()))
      text += format.line([&](std::size_t field) { return cells.at(field); });
  });
  return text;
}

}  // namespace twinrack
