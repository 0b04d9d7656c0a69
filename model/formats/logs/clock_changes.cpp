#include "model/formats/logs/clock_changes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <boost/container/static_vector.hpp>
#include <date/date.h>
#include <fmt/format.h>

#include "model/base/calendar.hpp"

namespace twinrack {
namespace {

/// A Sunday of each year, and the hour on the wall clock at which it is changed.
struct YearlyChange {
  unsigned month, sunday;  ///< The first, the second, or 0 for the last.
  int at_hour;
};

/// Forward, then back: central, western and eastern Europe, North America since 2007, Australia and New Zealand.
constexpr std::array<std::array<YearlyChange, 2>, 6> daylight_saving_rules{{{{{3, 0, 2}, {10, 0, 3}}},
                                                                            {{{3, 0, 1}, {10, 0, 2}}},
                                                                            {{{3, 0, 3}, {10, 0, 4}}},
                                                                            {{{3, 2, 2}, {11, 1, 2}}},
                                                                            {{{10, 1, 2}, {4, 1, 3}}},
                                                                            {{{9, 0, 2}, {4, 1, 3}}}}};

/// A spreadsheet may have dropped the seconds.
constexpr Seconds clock_tolerance{90};

/// `submit`, `begin`, `recorded.start` and `recorded.end`.
using Moments = std::array<Seconds, 4>;

Seconds last_moment_of(const Job& job) {
  Seconds last = job.submit;
  for (const Seconds moment : {job.recorded.start, job.recorded.end}) {
    if (moment != never) last = std::max(last, moment);
  }
  return last;
}

/// A wall clock over the period of a log. By default, one that never changes.
class WallClock {
public:
  struct Change {
    Seconds at;  ///< What the clock shows as it is changed.
    bool is_forward;
    Seconds behind;  ///< How far it is behind the first clock from then on.
  };

  WallClock() = default;
  WallClock(const std::array<YearlyChange, 2>& rule, Interval period) {
    const auto year_of = [](Seconds moment) {
      return date::year_month_day(date::sys_days(date::days(static_cast<int>(moment / day)))).year();
    };
    for (date::year year = year_of(period.from); year <= year_of(period.to); ++year) {
      for (const YearlyChange& change : rule) {
        const date::year_month month = year / static_cast<int>(change.month);
        const date::sys_days sunday = change.sunday == 0 ? date::sys_days(month / date::Sunday[date::last])
                                                         : date::sys_days(month / date::Sunday[change.sunday]);
        const Seconds at = day * sunday.time_since_epoch().count() + hour * change.at_hour;
        if (period.from < at && at - hour <= period.to) changes_.push_back({at, &change == rule.data()});
      }
    }
    std::ranges::sort(changes_, {}, [](const Change& change) { return change.at.value; });
    Seconds behind;
    for (Change& change : changes_) change.behind = behind += hour * (change.is_forward ? -1 : 1);
  }

  std::span<const Change> changes() const { return changes_; }

  /// The moments at which it showed `written`: none in an hour that was skipped, and two in one that came again.
  boost::container::static_vector<Seconds, 2> readings(Seconds written) const {
    const auto next =
        std::ranges::upper_bound(changes_, written.value, {}, [](const Change& change) { return change.at.value; });
    const Change* const last = next == changes_.begin() ? nullptr : &next[-1];
    const Seconds first = written + (last != nullptr ? last->behind : Seconds{});
    if (last != nullptr && last->is_forward && written < last->at + hour) return {};
    if (next != changes_.end() && !next->is_forward && written >= next->at - hour) return {first, first + hour};
    return {first};
  }

  /// The first reading from `earliest` on, or else the nearest that there is.
  Seconds reading_from(Seconds written, Seconds earliest = {}) const {
    const Seconds skipped = readings(written).empty() ? hour : Seconds{};
    Seconds found;
    for (const Seconds reading : readings(written - skipped)) {
      found = reading + skipped;
      if (found >= earliest) break;
    }
    return found;
  }

  /// The earliest moments of a job that are in order and as far apart as it ran, if there are any.
  std::optional<Moments> moments_of(const Job& job, Seconds earliest_submit = {}) const {
    if (readings(job.submit).empty()) return std::nullopt;
    const Seconds submit = reading_from(job.submit, earliest_submit);
    const Seconds begin = reading_from(job.begin, submit);
    for (const Seconds earliest_start : {begin == never ? submit : begin, submit}) {
      for (const Seconds start : readings(job.recorded.start)) {
        for (const Seconds end : readings(job.recorded.end)) {
          const bool is_timed = start != never && end != never && job.runtime != never;
          const bool ends_well = is_timed ? std::abs((end - start - job.runtime).value) <= clock_tolerance.value
                                          : end >= (start == never ? submit : start);
          if (start >= earliest_start && ends_well) return Moments{submit, begin, start, end};
        }
      }
    }
    return std::nullopt;
  }

private:
  std::vector<Change> changes_;
};

/// Those that were queueing or running within an hour of a change of any of the clocks.
std::vector<const Job*> jobs_at_changes(const std::vector<Job>& jobs, std::span<const WallClock> clocks) {
  std::vector<double> moments;
  for (const WallClock& clock : clocks) {
    for (const WallClock::Change& change : clock.changes()) moments.push_back(change.at.value);
  }
  if (moments.empty()) return {};
  std::ranges::sort(moments);
  std::vector<const Job*> found;
  for (const Job& job : jobs) {
    const auto next = std::ranges::lower_bound(moments, (job.submit - hour).value);
    if (next != moments.end() && *next <= (last_moment_of(job) + hour).value) found.push_back(&job);
  }
  return found;
}

void move_to_first_clock(std::vector<Job>& jobs, const WallClock& clock) {
  const auto move = [&](Job& job, Seconds earliest_submit) {
    std::optional<Moments> moments = clock.moments_of(job, earliest_submit);
    if (!moments) moments = clock.moments_of(job);
    const auto [submit, begin, start, end] =
        moments ? *moments
                : Moments{clock.reading_from(job.submit), clock.reading_from(job.begin),
                          clock.reading_from(job.recorded.start), clock.reading_from(job.recorded.end)};
    job.submit = submit;
    job.begin = begin;
    job.recorded.start = start;
    job.recorded.end = end;
  };
  std::vector<Job*> in_repeated_hour;
  for (Job& job : jobs) {
    if (clock.readings(job.submit).size() == 2) {
      in_repeated_hour.push_back(&job);
    } else {
      move(job, {});
    }
  }
  // Ids rise with time, so the hour has come again where Submit falls back.
  std::ranges::stable_sort(in_repeated_hour, {}, [](const Job* job) { return job->id.number; });
  Seconds latest;
  for (Job* const job : in_repeated_hour) {
    move(*job, latest - job->submit < day ? latest - clock_tolerance : Seconds{});
    latest = job->submit;
  }
}

std::string date_of(const WallClock::Change& change) { return Calendar{0}.format(change.at, "%F"); }

}  // namespace

std::optional<std::string> undo_clock_changes(std::vector<Job>& jobs) {
  Interval period{never, {}};
  for (const Job& job : jobs) period = {std::min(period.from, job.submit), std::max(period.to, last_moment_of(job))};
  std::vector<WallClock> clocks;
  clocks.reserve(daylight_saving_rules.size());
  for (const auto& rule : daylight_saving_rules) clocks.emplace_back(rule, period);

  const std::vector<const Job*> witnesses = jobs_at_changes(jobs, clocks);
  const auto misfits = [&](const WallClock& clock) {
    return std::ranges::count_if(witnesses, [&](const Job* job) { return !clock.moments_of(*job); });
  };
  const std::ptrdiff_t as_written = misfits({});
  std::vector<std::ptrdiff_t> counts(clocks.size());
  std::ranges::transform(clocks, counts.begin(), misfits);

  if (const auto fewest = std::ranges::min_element(counts); *fewest < as_written) {
    const WallClock& clock = clocks[fewest - counts.begin()];
    move_to_first_clock(jobs, clock);
    return fmt::format(
        "the clocks changed for daylight-saving time on {}{}. Waits and runtimes allow for that, and dates keep to the "
        "clock of the first submission",
        date_of(clock.changes().front()), clock.changes().size() > 1 ? " and later" : "");
  }
  for (std::size_t i = 0; i < clocks.size(); ++i) {
    if (counts[i] > as_written) continue;
    for (const WallClock::Change& change : clocks[i].changes()) {
      const auto spans_it = [&](const Job* job) {
        return job->submit < change.at && change.at <= last_moment_of(*job);
      };
      if (std::ranges::none_of(witnesses, spans_it)) continue;
      return fmt::format(
          "no job's Elapsed shows whether the clocks changed for daylight-saving time on {}, so times across that "
          "night may be an hour out; write the log with SLURM_TIME_FORMAT=%s",
          date_of(change));
    }
  }
  return std::nullopt;
}

}  // namespace twinrack
