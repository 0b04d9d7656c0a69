#include "model/live/reading/observer.hpp"

#include <algorithm>
#include <set>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform.hpp"
#include "model/live/reading/account_tables.hpp"
#include "model/live/reading/cluster_listing.hpp"
#include "model/live/reading/job_listing.hpp"

namespace twinrack::live {
namespace {

/// Without what a login script printed first.
std::string_view from_first(std::string_view text, std::string_view opening) {
  return text.substr(std::min(text.find(opening), text.size()));
}

bool is_private(std::string_view config, std::string_view what) {
  return std::ranges::any_of(split(config_value(config, "PrivateData"), ","),
                             [&](std::string_view word) { return is_one_of(word, what); });
}

/// Runs what an observation can do without.
template <class Read>
bool attempt(std::string_view what, std::vector<Gap>& gaps, Read read) {
  try {
    read();
    return true;
  } catch (const Unanswered& error) {
    gaps.push_back({std::string(what), error.what()});
  } catch (const InputError& error) {
    gaps.push_back({std::string(what), error.what()});
  }
  return false;
}

/// Each release of Slurm adds settings, and nobody can mend those of a running cluster.
void sum_up_unknown_keys(Observation& observation) {
  const auto unknown = std::erase_if(observation.platform_notes, [](const std::string& note) {
    return note.find("unknown key") != std::string::npos;
  });
  if (unknown == 0) return;
  observation.platform_notes.push_back(fmt::format("Slurm {} has {} that twinrack does not know and ignores",
                                                   observation.version,
                                                   counted(static_cast<long long>(unknown), "setting")));
}

bool shows_several_users(const Table& table) {
  std::set<std::string> users;
  for (const Table::Row& row : table.rows) {
    if (row.contains("User")) users.insert(row.at("User"));
  }
  return users.size() > 1;
}

}  // namespace

std::string Observer::ask(Query query, std::string_view value, std::string_view mark) const {
  std::string answer = ask_(command_of(query, value), query_environment(mark));
  // What has gone through a terminal, as with a site's wrapper round ssh.
  if (answer.ends_with("\r\n")) boost::replace_all(answer, "\r\n", "\n");
  return answer;
}

Observation Observer::observe() {
  // If this fails, jobs may come and go unseen until the next time, so their history is then read at once.
  const Seconds accounting_read = std::exchange(accounting_read_, never);
  const std::string config = ask(Query::Config);
  Observation observation = read_controller(config);
  accounting_read_ = accounting_read;
  add_accounting(config, observation);
  sort_out_past(observation);
  if (const int added =
          observation.associations.rows.empty() ? 0 : add_associations_of(observation.jobs, observation.associations);
      added > 0)
    observation.gaps.push_back({"the shares and limits of " + counted(added, "association") + " that jobs name"});
  return observation;
}

Observation Observer::read_controller(const std::string& config) {
  Observation observation{.version = std::string(config_value(config, "SLURM_VERSION"))};
  read_clock(config, observation);
  const std::string mark = new_mark();
  observation.jobs = read_job_listing(ask(Query::Jobs, "", mark), observation.gaps, mark, [&] {
    std::string ids;
    attempt("the true ids of jobs whose text imitates scontrol's lines", observation.gaps,
            [&] { ids = ask(Query::JobIds); });
    return ids;
  });
  const std::string nodes = ask(Query::Nodes);
  observation.nodes = read_node_states(nodes);
  if (observation.nodes.empty())
    throw Unanswered("`scontrol show node` lists no node; a site that hides them with PrivateData cannot be attached");

  std::string listing =
      fmt::format("{}\n{}\n{}\n", from_first(config, "Configuration data"), from_first(nodes, "NodeName="),
                  from_first(ask(Query::Partitions), "PartitionName="));
  if (config_value(config, "TopologyPlugin") == "topology/tree") {
    attempt("the switches", observation.gaps, [&] { listing += from_first(ask(Query::Topology), "SwitchName="); });
  }
  observation.platform = read_platform({"scontrol", std::move(listing)}, observation.platform_notes);
  observation.platform.erase("down");
  sum_up_unknown_keys(observation);

  const auto read = [&] { observation.reservations = read_reservations(ask(Query::Reservations), observation.gaps); };
  // Where nothing hides them, a forecast without them would be wrong for no good reason.
  if (is_private(config, "reservations reservation")) {
    attempt("reservations", observation.gaps, read);
    observation.gaps.push_back({"reservations that you may not use, unless you are an operator (PrivateData)"});
  } else {
    read();
  }
  observation.may_hide_jobs = is_private(config, "jobs job");
  for (const ObservedJob& job : observation.jobs) {
    // The clock was read a moment before the jobs.
    const Seconds latest = job.start == never ? job.submit : job.start;
    if (latest < observation.now + minute * 10) observation.now = std::max(observation.now, latest);
  }
  return observation;
}

void Observer::add_accounting(std::string_view config, Observation& observation) {
  if (config_value(config, "AccountingStorageType") != "accounting_storage/slurmdbd") {
    observation.gaps.push_back(
        {"accounts, QOS, fair share and the jobs that ended before attaching: there is no slurmdbd"});
    // Slurm then gives every job the same fair share.
    observation.platform.section("slurm").erase("PriorityWeightFairShare");
    return;
  }
  if (accounting_read_ == never || observation.now >= accounting_read_ + accounting_interval)
    read_accounting(std::string(config_value(config, "ClusterName")), observation);
  std::ranges::copy(accounting_gaps_, std::back_inserter(observation.gaps));
  if (config_value(config, "PriorityType") == "priority/multifactor") {
    attempt(shares_.rows.empty() ? "fair-share usage" : "the latest fair-share usage", observation.gaps,
            [&] { shares_ = read_table(ask(Query::Shares), "Account"); });
    if (is_private(config, "usage") && !shows_several_users(shares_))
      observation.gaps.push_back({"other users' fair-share usage (PrivateData)"});
  }
  const bool hides_limits = is_private(config, "users user") && !shows_several_users(associations_);
  if (hides_limits) observation.gaps.push_back({"other users' limits (PrivateData)"});
  observation.lacks_limits = hides_limits || qos_.rows.empty();
  observation.associations = merge_associations(shares_, associations_, users_);
  observation.qos = qos_;
}

void Observer::read_accounting(const std::string& cluster, const Observation& observation) {
  accounting_read_ = observation.now;
  accounting_gaps_.clear();
  // After one failure the others are not tried: each would wait for the same time-out.
  const bool answered =
      attempt(qos_.rows.empty() ? "accounts, QOS and past jobs" : "the latest accounts, QOS and past jobs",
              accounting_gaps_, [&] {
                qos_ = read_table(ask(Query::Qos), "Name");
                associations_ = read_table(ask(Query::Associations, cluster), "Account");
                users_ = read_table(ask(Query::Users), "User");
              });
  if (answered && history_ > Seconds{}) read_history(observation);
}

void Observer::read_history(const Observation& observation) {
  // With room for a change of the clocks, and for records that reach slurmdbd late.
  const Seconds known_until = history_read_ == never ? Seconds{} : history_read_ - hour * 2;
  const std::string since = observation.calendar({}).format(std::max(known_until, observation.now - span_));
  const bool answered = attempt(history_read_ == never ? "past jobs" : "the latest past jobs", accounting_gaps_, [&] {
    const std::string mark = new_mark();
    for (ObservedJob& job : read_job_history(ask(Query::History, since, mark), mark)) {
      if (job.start + job.elapsed < observation.now) past_.try_emplace({job.start.value, job.id}, std::move(job));
    }
  });
  if (answered) history_read_ = observation.now;
  if (!answered && history_read_ == never) span_ = std::max(span_ / 7, std::min(span_, hour));
}

void Observer::sort_out_past(Observation& observation) {
  for (const ObservedJob& job : observation.jobs) {
    // sacct lists a running job too. scontrol knows a finished one better, but only for a few minutes.
    past_.erase({job.start.value, job.id});
    if (job.is_over() && job.start != never) past_.emplace(std::pair(job.start.value, job.id), job);
  }
  std::erase_if(observation.jobs, [](const ObservedJob& job) { return job.is_over(); });
  std::erase_if(past_, [&](const auto& entry) {
    return entry.second.start + entry.second.elapsed < observation.now - std::max(history_, Seconds{1});
  });
  for (const auto& [key, job] : past_) observation.past.push_back(job);
}

}  // namespace twinrack::live
