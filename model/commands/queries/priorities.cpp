// sprio, sshare and sacctmgr: why the queue is in its order.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/commands/command_values.hpp"
#include "model/commands/queries/job_rows.hpp"
#include "model/commands/queries/node_rows.hpp"

namespace twinrack {
namespace {

constexpr auto sprio_options = std::to_array<OptionSpec>({{"format", 'o'},
                                                          {"jobs", 'j'},
                                                          {"long", 'l', Takes::Nothing},
                                                          {"noheader", 'h', Takes::Nothing},
                                                          {"partition", 'p'},
                                                          {"user", 'u'},
                                                          {"weights", 'w', Takes::Nothing}});
constexpr std::string_view sprio_headers =
    "AAGE BASSOC FFAIRSHARE iJOBID JJOBSIZE NNICE PPARTITION QQOS rPARTITION SSITE TTRES uUSER YPRIORITY";

std::string sprio_cell(char letter, const JobRecord& job) {
  const auto whole = [](double part) { return fmt::format("{:.0f}", part); };
  switch (letter) {
    case 'A': return whole(job.parts.age);
    case 'B': return whole(job.parts.association);
    case 'F': return whole(job.parts.fair_share);
    case 'i': return std::to_string(job.id.number);
    case 'J': return whole(job.parts.job_size);
    case 'N': return std::to_string(job.nice);
    case 'P': return whole(job.parts.partition);
    case 'Q': return whole(job.parts.qos);
    case 'r': return job.partition.str();
    case 'S': return "0";
    case 'T': return job.parts.tres == 0 ? "" : whole(job.parts.tres);
    case 'u': return job.user.str();
    default: return whole(job.priority);
  }
}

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
        minutes_(shares_.size()) {
    for (int i = 1; i < std::ssize(shares_); ++i) children_[std::max(0, shares_[i].parent)].push_back(i);
    for (std::vector<int>& siblings : children_) {
      std::ranges::sort(siblings, {}, [&](int i) {
        return std::tuple(shares_[i].user.empty(), shares_[i].user.str(), shares_[i].account.str());
      });
    }
    for (const JobRecord& job : query.state.jobs) {
      if (!job.holds_nodes() || job.time_limit == never) continue;
      const auto own = std::ranges::find_if(
          shares_, [&](const ShareRecord& one) { return one.user == job.user && one.account == job.account; });
      const double left = std::max(job.time_limit - job.elapsed, {}) / minute;
      const auto times = [&](std::int64_t amount) {
        return static_cast<std::int64_t>(static_cast<double>(amount) * left);
      };
      for (auto i = own == shares_.end() ? -1 : own - shares_.begin(); i >= 0; i = shares_[i].parent)
        minutes_[i] +=
            {times(job.tres.cpus), {times(job.tres.memory.value)}, times(job.tres.gpus), times(job.tres.nodes)};
    }
  }

  /// Depth first.
  void visit(const std::function<void(const ShareRecord&, const std::array<std::string, sshare_fields.size()>&)>& see,
             int i = 0, int depth = 0, double parents_part = 1) const {
    const ShareRecord& own = shares_[i];
    const ShareRecord& parent = shares_[std::max(0, own.parent)];
    double siblings = 0;
    for (const int sibling : children_[std::max(0, own.parent)])
      siblings += shares_[sibling].shares_of_parent ? 0 : shares_[sibling].shares;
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
  std::vector<Tres> minutes_;  ///< What running jobs may still use.
};

constexpr auto sacctmgr_options = std::to_array<OptionSpec>(
    {{"noheader", 'n', Takes::Nothing}, {"parsable", 'p', Takes::Nothing}, {"parsable2", 'P', Takes::Nothing}});
constexpr auto qos_fields = std::to_array<FieldFormat::Field>({{"Name"},
                                                               {"Priority"},
                                                               {"GraceTime"},
                                                               {"Preempt"},
                                                               {"PreemptExemptTime", 19},
                                                               {"PreemptMode", 11},
                                                               {"Flags", 40},
                                                               {"UsageThres"},
                                                               {"UsageFactor", 11},
                                                               {"GrpTRES", 13},
                                                               {"GrpTRESMins", 13},
                                                               {"GrpTRESRunMins", 13},
                                                               {"GrpJobs", 7},
                                                               {"GrpSubmit", 9},
                                                               {"GrpWall", 11},
                                                               {"MaxTRES", 13},
                                                               {"MaxTRESPerNode", 14},
                                                               {"MaxTRESMins", 13},
                                                               {"MaxWall", 11},
                                                               {"MaxTRESPU", 13},
                                                               {"MaxJobsPU", 9},
                                                               {"MaxSubmitPU", 11},
                                                               {"MaxTRESPA", 13},
                                                               {"MaxJobsPA", 9},
                                                               {"MaxSubmitPA", 11},
                                                               {"MinTRES", 13}});

/// The parts that are not as in `unset`.
std::string tres_limit(const Tres& tres, const Tres& unset = unlimited_tres) {
  std::vector<std::string> parts;
  if (tres.cpus != unset.cpus) parts.push_back(fmt::format("cpu={}", tres.cpus));
  if (tres.gpus != unset.gpus) parts.push_back(fmt::format("gres/gpu={}", tres.gpus));
  if (tres.memory != unset.memory) parts.push_back("mem=" + slurm_memory(tres.memory));
  if (tres.nodes != unset.nodes) parts.push_back(fmt::format("node={}", tres.nodes));
  return fmt::to_string(fmt::join(parts, ","));
}

std::array<std::string, qos_fields.size()> qos_cells(const Qos& qos) {
  const auto count = [](int limit) { return limit == no_limit ? "" : std::to_string(limit); };
  std::vector<std::string_view> flags;
  for (const auto& [is_set, name] : {std::pair{qos.deny_on_limit, "DenyOnLimit"},
                                     {qos.no_reserve, "NoReserve"},
                                     {qos.ignores_partition_max_nodes, "PartitionMaxNodes"},
                                     {qos.ignores_partition_min_nodes, "PartitionMinNodes"},
                                     {qos.over_part_qos, "OverPartQOS"},
                                     {qos.ignores_partition_time_limit, "PartitionTimeLimit"}}) {
    if (is_set) flags.emplace_back(name);
  }
  return {qos.name.str(),
          fmt::format("{:.0f}", qos.priority),
          format_slurm_duration(qos.grace_time),
          joined_names(qos.preempts, ""),
          "",
          qos.preempt_mode ? lowered(preempt_word(*qos.preempt_mode)) : "cluster",
          fmt::to_string(fmt::join(flags, ",")),
          "",
          fmt::format("{:.6f}", qos.usage_factor),
          tres_limit(qos.group.tres),
          "",
          "",
          count(qos.group.running_jobs),
          count(qos.group.submitted_jobs),
          "",
          tres_limit(qos.per_job.tres),
          tres_limit(qos.per_job.tres_per_node),
          "",
          qos.per_job.wall == never ? "" : format_slurm_duration(qos.per_job.wall),
          tres_limit(qos.per_user.tres),
          count(qos.per_user.running_jobs),
          count(qos.per_user.submitted_jobs),
          tres_limit(qos.per_account.tres),
          count(qos.per_account.running_jobs),
          count(qos.per_account.submitted_jobs),
          tres_limit(qos.min_tres, {})};
}

}  // namespace

std::string sprio(const Query& query) {
  const QueryOptions options("sprio", query.words, sprio_options);
  const PrioritySettings& settings = query.cluster.slurm.priority;
  if (!settings.multifactor) {
    throw CommandError(
        "You are not running a supported priority plugin\n(priority/basic).\nOnly 'priority/multifactor' is "
        "supported.");
  }
  const std::map<char, double> weights{{'A', settings.age_weight},        {'B', settings.association_weight},
                                       {'F', settings.fair_share_weight}, {'J', settings.job_size_weight},
                                       {'P', settings.partition_weight},  {'Q', settings.qos_weight}};
  const bool is_long = options.has("long");
  std::string usual = is_long || options.has("user") ? "%.15i %9r %.8u %.10Y %.10S" : "%.15i %9r %.10Y %.10S";
  for (const auto& [letter, weight] : weights) usual += is_long || weight > 0 ? fmt::format(" %.10{}", letter) : "";
  const LetterFormat format("sprio", options.value("format").value_or(is_long ? usual + " %.11N %.20T" : usual),
                            sprio_headers);
  std::string text = options.has("noheader") ? "" : format.header();
  if (options.has("weights")) {
    return text + format.line([&](char letter) -> std::string {
      return weights.contains(letter) ? fmt::format("{:.0f}", weights.at(letter))
             : letter == 'i'          ? "Weights"
             : letter == 'S'          ? "1"
                                      : "";
    });
  }
  const auto ids = options.has("jobs") ? job_ids_in("sprio", *options.value("jobs")) : std::vector<JobId>();
  std::vector<JobRow> rows = job_rows(query.state, {});
  std::ranges::stable_sort(rows, {}, [](const JobRow& row) { return row->id; });
  for (const JobRow& row : rows) {
    if (row->is_queued && passes_filters(*row.job, options) && (ids.empty() || row.is_among(ids)))
      text += format.line([&](char letter) { return sprio_cell(letter, *row.job); });
  }
  return text;
}

std::string sshare(const Query& query) {
  const QueryOptions options("sshare", query.words, sshare_options);
  const std::string usual =
      options.has("long") ? "all" : "Account,User,RawShares,NormShares,RawUsage,EffectvUsage,FairShare";
  const FieldFormat format("sshare", options.value("format").value_or(usual), sshare_fields, options);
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

std::string sacctmgr(const Query& query) {
  const QueryOptions options("sacctmgr", query.words, sacctmgr_options);
  const Words& words = options.operands();
  if (words.size() < 2 || !is_one_of(words[0], "show list") || !equal_ignoring_case(words[1], "qos"))
    throw CommandError("sacctmgr: twinrack has only `sacctmgr show qos`; `sshare -a` lists the accounts");
  std::string fields = "all";
  Words names;
  for (const std::string& word : std::span(words).subspan(2)) {
    const std::string value = word.substr(word.find('=') + 1);
    lowered(word).starts_with("format=") ? void(fields = value) : names.push_back(value);
  }
  const FieldFormat format("sacctmgr", fields, qos_fields, options);
  std::string text = format.header();
  for (const Qos& qos : query.cluster.accounting.qos) {
    const auto cells = qos_cells(qos);
    if (names.empty() || std::ranges::count(names, qos.name.str()) > 0)
      text += format.line([&](std::size_t field) { return cells.at(field); });
  }
  return text;
}

}  // namespace twinrack
