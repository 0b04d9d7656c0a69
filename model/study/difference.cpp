#include "model/study/difference.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "model/study/over_replicas.hpp"
#include "model/study/wording.hpp"

namespace twinrack::study {
namespace {

/// Jobs that are slowed past their time limit flatter nothing, so a few of them are borne. Assumed.
constexpr double bearable_kills = 0.01;

std::vector<GroupDifference> group_differences(std::span<const Sample> replicas) {
  std::vector<std::string> ways;
  std::map<std::tuple<std::ptrdiff_t, int, std::string>, std::vector<Shift>> shifts;
  for (const Sample& sample : replicas) {
    for (const GroupShift& group : sample.change.groups) {
      const std::ptrdiff_t way = std::ranges::find(ways, group.by) - ways.begin();
      if (way == std::ssize(ways)) ways.push_back(group.by);
      shifts[{way, group.rank, group.name}].push_back(group.shift);
    }
  }
  std::vector<GroupDifference> groups;
  for (const auto& [key, found] : shifts) {
    GroupDifference& group = groups.emplace_back(GroupDifference{ways[std::get<0>(key)], std::get<2>(key)});
    std::vector<double> before;
    std::vector<double> changes;
    for (const Shift& shift : found) {
      group.jobs += static_cast<double>(shift.jobs);
      group.dropped += static_cast<double>(shift.dropped);
      if (shift.jobs == 0) continue;
      before.push_back(shift.before.value);
      changes.push_back((shift.after - shift.before).value);
    }
    group.jobs /= static_cast<double>(replicas.size());
    group.dropped /= static_cast<double>(replicas.size());
    if (!changes.empty()) {
      group.before = mean_of(before).value;
      group.change = mean_of(changes);
      group.after = std::max(0.0, group.before + group.change.value);
    }
    group.verdict = verdict_on(group.change);
  }
  return groups;
}

class Judge {
public:
  Judge(std::span<const Sample> replicas, const Method& method) : replicas_(replicas), method_(method) {}

  Difference paired() {
    count_jobs();
    const bool has_common_jobs = result_.jobs > 0;
    if (has_common_jobs) measure_changes();
    result_.groups = group_differences(replicas_);
    const Verdict on_waits = verdict_on(result_.change);
    const std::vector<std::string> harms = find_harms();
    result_.harms_jobs = !harms.empty();
    result_.verdict = on_waits;
    if (on_waits == Verdict::Better && result_.harms_jobs) result_.verdict = Verdict::Unclear;
    const auto net_dropped = [](const Change& change) { return change.all.dropped - change.missing - change.admitted; };
    if (on_waits == Verdict::Unclear && is_surely_above(0, net_dropped)) result_.verdict = Verdict::Worse;
    for (GroupDifference& group : result_.groups) {
      if (result_.harms_jobs && group.dropped > 0) group.verdict = Verdict::Worse;
    }

    std::string text = has_common_jobs ? waits_sentence(on_waits) : "no job ran in both.";
    if (result_.harms_jobs) {
      text = fmt::format("{}. For the jobs that ran in both, {}", fmt::join(harms, ", and "), text);
      if (!has_common_jobs) text = harms.front() + '.';
    } else if (result_.admitted > result_.dropped) {
      text += fmt::format(" Besides, {} can now run.", jobs_text(result_.admitted - result_.dropped));
    }
    return concluded(text);
  }

  Difference unpaired(const Figures& own, const Figures& baseline) {
    result_.same_jobs = false;
    if (!own.mean_wait || !baseline.mean_wait)
      return concluded("these are not the same jobs, and on one side none ran.");
    result_.before = baseline.mean_wait->value;
    result_.after = own.mean_wait->value;
    result_.change = unpaired_difference(*baseline.mean_wait, *own.mean_wait);
    const Verdict on_waits = verdict_on(result_.change);
    if (on_waits == Verdict::Worse) result_.verdict = on_waits;
    return concluded(
        "these are not the same jobs, so a shorter wait would not show a better cluster. Each on its own jobs, " +
        waits_sentence(on_waits));
  }

private:
  template <class Get>
  std::vector<double> each(Get get) const {
    return values_of(replicas_,
                     [&](const Sample& sample) { return static_cast<double>(std::invoke(get, sample.change)); });
  }
  template <class Get>
  double mean(Get get) const {
    return mean_of(each(get)).value;
  }
  /// In every replica, or over the whole interval.
  template <class Get>
  bool is_surely_above(double bound, Get get) const {
    const std::vector<double> values = each(get);
    return std::ranges::min(values) > bound || mean_of(values).low > bound;
  }

  void count_jobs() {
    result_.jobs = mean([](const Change& change) { return change.all.jobs; });
    result_.dropped = mean([](const Change& change) { return change.all.dropped; });
    result_.gained = mean(&Change::gained);
    result_.lost = mean(&Change::lost);
    result_.admitted = mean(&Change::admitted);
    result_.cut_short = mean(&Change::cut_short);
    result_.spared = mean(&Change::spared);
    result_.starved = mean(&Change::starved);
    result_.relieved = mean(&Change::relieved);
  }

  void measure_changes() {
    result_.before = mean([](const Change& change) { return change.all.before.value; });
    result_.after = mean([](const Change& change) { return change.all.after.value; });
    const std::vector<double> changes =
        each([](const Change& change) { return (change.all.after - change.all.before).value; });
    const std::vector<double> stretches = shared_stretches(replicas_, &Sample::change_stretches, method_);
    if (!stretches.empty()) result_.long_run_change = long_run_mean(changes, stretches);
    result_.change = changes.size() > 1 ? mean_of(changes) : long_run_mean(changes, stretches);
    result_.p95_change =
        mean_of(each([](const Change& change) { return (change.p95_after - change.p95_before).value; }));
    result_.turnaround_change =
        mean_of(each([](const Change& change) { return (change.turnaround_after - change.turnaround_before).value; }));
  }

  std::vector<std::string> find_harms() const {
    std::vector<std::string> harms;
    if (result_.dropped > result_.admitted ||
        mean([](const Change& change) { return change.work_dropped.value; }) > 0) {
      const double missing = mean(&Change::missing);
      if (missing > 0) harms.push_back(fmt::format("it lacks {} of the baseline", jobs_text(missing)));
      if (result_.dropped > missing)
        harms.push_back(fmt::format("{} that ran before cannot run now", jobs_text(result_.dropped - missing)));
    }
    if (is_surely_above(0, [](const Change& change) { return change.work_cut.value; }) ||
        is_surely_above(result_.jobs * bearable_kills,
                        [](const Change& change) { return change.cut_short - change.spared; })) {
      harms.push_back(fmt::format("it kills {} early", jobs_text(result_.cut_short)));
    }
    if (is_surely_above(0, [](const Change& change) { return change.starved - change.relieved; })) {
      harms.push_back(fmt::format("it starves {} until submissions stop", jobs_text(result_.starved)));
    }
    // Users who wait for results keep the queue short by staying out of it. That may not be half of the gain.
    const auto hidden_wait = [](const Change& change) {
      const Seconds gain = (change.all.before - change.all.after) * static_cast<double>(change.all.jobs);
      return (change.held_back - gain / 2).value;
    };
    if (verdict_on(result_.change) == Verdict::Better && is_surely_above(0, hidden_wait)) {
      harms.emplace_back("users wait before they submit, and not in the queue");
    }
    return harms;
  }

  std::string waits_sentence(Verdict on_waits) const {
    const std::string before = time_text({result_.before});
    const std::string after = time_text({result_.after});
    if (on_waits != Verdict::Unclear) {
      return fmt::format("the mean wait {} from {} to {}, a change of {}.",
                         on_waits == Verdict::Better ? "falls" : "rises", before, after, change_text(result_.change));
    }
    if (result_.gained + result_.lost == 0 && before == after) return fmt::format("the mean wait stays at {}.", before);
    return fmt::format("the mean wait goes from {} to {}, but {}.", before, after,
                       result_.change.low ? "the change of " + change_text(result_.change) + " may be chance"
                                          : "one replica cannot tell that from chance");
  }

  Difference concluded(const std::string& reason) {
    std::string word(to_string(result_.verdict));
    word[0] = static_cast<char>(word[0] - 'a' + 'A');
    result_.sentence = word + ": " + reason;
    return std::move(result_);
  }

  std::span<const Sample> replicas_;
  const Method& method_;
  Difference result_;
};

}  // namespace

Difference difference_of(std::span<const Sample> replicas, const Figures& own, const Figures& baseline,
                         const Method& method) {
  const bool same_jobs = std::ranges::all_of(replicas, [](const Sample& sample) { return sample.change.same_jobs; });
  Judge judge(replicas, method);
  return same_jobs ? judge.paired() : judge.unpaired(own, baseline);
}

}  // namespace twinrack::study
