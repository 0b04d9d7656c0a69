#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "model/study/estimate.hpp"

/// What `compare`, `sweep` and `plan` find. Times are in seconds, shares are fractions, and a count is the mean over
/// the replicas. files/result_json.cpp has the names that these have in JSON.
namespace twinrack::study {

struct TargetResult {
  std::string text;
  bool is_share = false;  ///< Otherwise `figure` and `goal` are mean times.
  double goal = 0;
  int replicas = 0;
  std::optional<Estimate> figure;  ///< Nothing if there are no such jobs.
  bool met = false;                ///< On average.
  bool certain = false;            ///< The whole interval is on one side of the goal.
};

/// Of a variant by itself, over the jobs that ran in it.
struct Figures {
  double jobs = 0, not_run = 0;
  double refused = 0;  ///< Of those not run: see JobResult.
  std::optional<Estimate> mean_wait, p95_wait, mean_turnaround, cpu_utilisation, gpu_utilisation, watts;
  std::vector<TargetResult> targets;
};

struct GroupDifference {
  std::string by, name;
  double jobs = 0, dropped = 0, before = 0, after = 0;
  Estimate change;
  Verdict verdict = Verdict::Unclear;
};

/// A variant against the baseline, on the jobs that ran in both. See Change for the counts.
struct Difference {
  Verdict verdict = Verdict::Unclear;
  std::string sentence;  ///< The verdict, its figures and its reason.
  bool same_jobs = true;
  bool harms_jobs = false;  ///< It drops, kills or starves some, so it cannot be better.
  double jobs = 0, before = 0, after = 0;
  Estimate change;  ///< In the mean wait.
  /// What other jobs like these would see, where all replicas played the same ones.
  std::optional<Estimate> long_run_change;
  std::optional<Estimate> p95_change, turnaround_change;
  double gained = 0, lost = 0, dropped = 0, admitted = 0, cut_short = 0, spared = 0, starved = 0, relieved = 0;
  std::vector<GroupDifference> groups;
};

struct Variant {
  std::string name;
  std::vector<std::string> settings;  ///< Each as `--set` takes it.
  std::string failure;                ///< If this is not empty, there is nothing below.
  int replicas = 0;
  std::string demand;
  std::vector<std::string> notes;  ///< Of its run, without those of the baseline's.
  Figures figures;
  std::optional<Difference> difference;  ///< Nothing for a baseline.
};

/// What every result begins with.
struct Heading {
  std::string title;
  std::string answer;
  std::string demand;
  std::vector<std::string> assumptions;
  /// Of the baseline: the notes of its run, what limits it, and for a log the JSON of `twinrack validate`.
  std::vector<std::string> notes;
  std::string bottleneck, validation;
  std::vector<std::string> users, accounts;  ///< Of the baseline, so that a report can hide them.
};

struct Comparison {
  Heading heading;
  Variant first, second;
};

struct Sweep {
  Heading heading;
  Variant baseline;
  std::vector<std::string> keys;  ///< Those that are varied.
  struct Row {
    std::vector<std::string> values;  ///< One for each key, as written.
    Variant variant;
  };
  std::vector<Row> rows;
};

/// One thing that a planner could do: a purchase, a change of policy, both or neither.
struct Option {
  struct Line {
    std::string item;
    int count = 0;
    double price = 0;  ///< Of all of them.
  };

  std::vector<Line> purchase;
  std::string policy;
  double price = 0;
  double electricity = 0;            ///< What the new hardware's costs in its lifetime.
  double cost = 0;                   ///< The two together.
  std::optional<double> peak_watts;  ///< Of the whole cluster, with everything busy.
  bool meets = false;                ///< Every target over its whole interval, and no job is harmed.
  bool on_frontier = false;          ///< No option that costs the same or less has a shorter mean wait.
  Variant variant;
  std::optional<Variant> confirmation;  ///< On fresh seeds, if it was in line to be chosen. It gives the targets.
};

/// How far demand can grow before today's cluster misses a target. Growth is a factor, with today's demand as 1.
struct Headroom {
  struct Point {
    double growth = 1;
    bool copes = false;
    Figures figures;
  };

  std::vector<Point> points;  ///< Ascending.
  std::optional<double> copes_at, fails_at, years_left;
  std::string sentence;
};

struct Plan {
  Heading heading;
  std::string currency;
  bool example_prices = false;
  std::optional<double> price_per_kwh, budget, power_cap_watts;
  double lifetime_years = 0, growth_per_year = 0, years = 0, growth = 1;
  std::vector<Option> options;         ///< All that were tried, cheapest first. The first is to change nothing.
  std::optional<std::size_t> choice;   ///< Nothing if no option meets the targets.
  std::optional<std::size_t> nearest;  ///< Then, the one that comes nearest.
  bool exhaustive = false;             ///< Every option that could be cheaper was tried.
  Headroom headroom;
  double pue = 1;
  std::string growing = "demand";  ///< What `growth` and the headroom are of, in words.
};

}  // namespace twinrack::study
