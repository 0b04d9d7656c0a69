#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include "model/live/reading/observation.hpp"
#include "model/live/reading/queries.hpp"

namespace twinrack::live {

/// A command failed, or the cluster could not be reached.
class Unanswered : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Runs a command on the cluster and gives its output. Throws Unanswered.
using Ask = std::function<std::string(const Words& command, const Words& variables)>;

/// Reads one cluster again and again. What slurmdbd holds is costly and changes slowly, so it is read less often.
class Observer {
public:
  static constexpr Seconds accounting_interval = minute * 10;

  /// `history` is how far back finished jobs are read and remembered.
  Observer(Ask ask, Seconds history) : ask_(std::move(ask)), history_(history), span_(history) {}

  /// Throws Unanswered without the configuration, the jobs, the nodes or the partitions, and InputError if they are not
  /// understood. Whatever else is missing is named in the observation's `gaps`.
  Observation observe();

private:
  std::string ask(Query query, std::string_view value = "", std::string_view mark = "") const;
  Observation read_controller(const std::string& config);
  void read_accounting(const std::string& cluster, const Observation& observation);
  void read_history(const Observation& observation);
  void add_accounting(std::string_view config, Observation& observation);
  void sort_out_past(Observation& observation);

  Ask ask_;
  Seconds history_;
  Seconds span_;  ///< How much history to ask for at once: less after sacct has failed.
  Seconds accounting_read_ = never, history_read_ = never;
  Table shares_, associations_, qos_, users_;
  std::vector<Gap> accounting_gaps_;
  std::map<std::pair<double, JobId>, ObservedJob> past_;  ///< By start.
};

}  // namespace twinrack::live
