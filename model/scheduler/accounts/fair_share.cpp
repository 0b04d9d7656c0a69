#include "model/scheduler/accounts/fair_share.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include <date/date.h>

namespace twinrack {
namespace {

date::sys_days last_reset(UsageReset reset, date::sys_days today) {
  const date::year_month_day date(today);
  const unsigned month = static_cast<unsigned>(date.month());
  switch (reset) {
    case UsageReset::Weekly: return today - (date::weekday(today) - date::Sunday);
    case UsageReset::Monthly: return date.year() / date.month() / 1;
    case UsageReset::Quarterly: return date.year() / date::month(month - (month - 1) % 3) / 1;
    case UsageReset::Yearly: return date.year() / date::January / 1;
    default: return today;
  }
}

}  // namespace

FairShare::FairShare(const std::vector<Association>& associations, const PrioritySettings& settings, Calendar calendar,
                     Seconds as_of)
    : associations_(associations),
      settings_(settings),
      calendar_(calendar),
      as_of_(as_of),
      meters_(associations.size()),
      period_(period_of(as_of)),
      parent_(associations.size(), -1),
      children_(associations.size()),
      level_shares_(associations.size()),
      level_(associations.size()),
      factors_(associations.size()) {
  for (int i = 1; i < std::ssize(associations); ++i) {
    const int parent = associations[i].parent;
    parent_[i] = parent > 0 && associations[parent].shares_of_parent ? parent_[parent] : std::max(parent, 0);
    const bool is_user = !associations[i].user.empty();
    users_ += is_user ? 1 : 0;
    if (is_user || !associations[i].shares_of_parent) children_[parent_[i]].push_back(i);
  }
  for (std::size_t i = 0; i < associations.size(); ++i) {
    meters_[i].usage += associations[i].usage;
    if (associations[i].parent >= 0) meters_[associations[i].parent].usage -= associations[i].usage;
  }
  for (Meter& meter : meters_) meter.usage = std::max(meter.usage, 0.0);
  for (const std::vector<int>& siblings : children_) {
    double total = 0;
    for (const int i : siblings) total += associations[i].shares_of_parent ? 0 : associations[i].shares;
    for (const int i : siblings) level_shares_[i] = total > 0 ? associations[i].shares / total : 0;
  }
}

std::int64_t FairShare::period_of(Seconds moment) const {
  return static_cast<std::int64_t>(std::max(moment, as_of_) / settings_.calc_period);
}

std::int64_t FairShare::first_period_counted(std::int64_t period) const {
  if (settings_.usage_reset == UsageReset::None) return 0;
  const date::sys_seconds zero{std::chrono::seconds(calendar_.epoch)};
  const auto today = date::floor<date::days>(zero + std::chrono::duration<double>(start_of(period).value));
  const Seconds reset{static_cast<double>((last_reset(settings_.usage_reset, today) - zero).count())};
  return static_cast<std::int64_t>(std::ceil(reset / settings_.calc_period));
}

void FairShare::project(std::int64_t period, std::vector<double>& usage) const {
  usage.clear();
  if (period == period_) {
    for (const Meter& meter : meters_) usage.push_back(meter.usage);
    return;
  }
  const double decay =
      settings_.decay_half_life.value > 0 ? std::exp2(-(settings_.calc_period / settings_.decay_half_life)) : 1;
  const std::int64_t first = first_period_counted(period);
  // The rates have been steady since the end of `period_`, so the later periods add up to a geometric series.
  const auto steady = static_cast<double>(period - std::max(first, period_ + 1));
  const double kept = first > period_ ? 0 : std::pow(decay, steady + 1);
  const double series = decay < 1 ? decay * (1 - std::pow(decay, steady)) / (1 - decay) : steady;
  for (const Meter& meter : meters_) {
    const double so_far = meter.usage + meter.accrued + meter.rate * (start_of(period_ + 1) - meter.since).value;
    usage.push_back(so_far * kept + meter.rate * settings_.calc_period.value * series);
  }
}

void FairShare::change_rate(int association, double billing, Seconds now) {
  now = std::max(now, as_of_);
  if (const std::int64_t period = period_of(now); period > period_) {
    project(period, usage_);
    for (std::size_t i = 0; i < meters_.size(); ++i)
      meters_[i] = {usage_[i], 0, meters_[i].rate, meters_[i].jobs, start_of(period)};
    period_ = period;
  }
  Meter& meter = meters_[association];
  meter.accrued += meter.rate * (now - meter.since).value;
  meter.since = now;
  meter.jobs += billing > 0 ? 1 : -1;
  // Exactly 0 when the last job ends: Fair Tree tells no usage from very little.
  meter.rate = meter.jobs == 0 ? 0 : meter.rate + billing;
}

double FairShare::factor(int association, Seconds now) {
  if (const std::int64_t period = period_of(now); period != calculated_) {
    calculated_ = period;
    calculate();
  }
  return factors_[association];
}

std::vector<double> FairShare::usage(Seconds now) {
  calculated_ = period_of(now);
  if (!meters_.empty()) calculate();
  return usage_;
}

void FairShare::calculate() {
  project(calculated_, usage_);
  for (std::size_t i = usage_.size() - 1; i > 0; --i) usage_[parent_[i]] += usage_[i];
  if (!settings_.fair_tree) {
    apply_classic_formula();
    return;
  }
  constexpr double infinite = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i < usage_.size(); ++i) {
    level_[i] = associations_[i].shares_of_parent ? infinite
                : level_shares_[i] == 0           ? 0
                : usage_[i] == 0                  ? infinite
                                                  : level_shares_[i] * usage_[parent_[i]] / usage_[i];
  }
  int first_rank = users_;
  int next_rank = users_;
  rank_siblings(children_.front(), false, first_rank, next_rank);
}

/// Fair Tree: visits siblings from the most to the least deserving, and ranks users as it meets them.
void FairShare::rank_siblings(std::vector<int>& siblings, bool tied, int& rank, int& next_rank) {
  const auto is_account = [&](int i) { return associations_[i].user.empty(); };
  std::ranges::sort(siblings, {}, [&](int i) { return std::tuple(-level_[i], is_account(i), i); });
  for (std::size_t at = 0; at < siblings.size(); ++at) {
    const int i = siblings[at];
    if (at > 0) tied = level_[i] == level_[siblings[at - 1]];
    if (!is_account(i)) {
      if (!tied) rank = next_rank;
      factors_[i] = static_cast<double>(rank) / users_;
      --next_rank;
    } else if (at + 1 == siblings.size() || level_[siblings[at + 1]] != level_[i]) {
      rank_siblings(children_[i], tied, rank, next_rank);
    } else {
      std::vector<int> merged = children_[i];
      for (; at + 1 < siblings.size() && level_[siblings[at + 1]] == level_[i]; ++at) {
        const std::vector<int>& more = children_[siblings[at + 1]];
        merged.insert(merged.end(), more.begin(), more.end());
      }
      rank_siblings(merged, tied, rank, next_rank);
    }
  }
}

void FairShare::apply_classic_formula() {
  std::vector<double> shares(usage_.size(), 1);
  std::vector<double>& effective = level_;
  effective.front() = 1;
  for (std::size_t i = 1; i < usage_.size(); ++i) {
    const int parent = parent_[i];
    const double part = associations_[i].shares_of_parent ? 1 : level_shares_[i];
    const double own = usage_.front() > 0 ? usage_[i] / usage_.front() : 0;
    shares[i] = shares[parent] * part;
    effective[i] = parent == 0 ? own : own + (effective[parent] - own) * part;
    factors_[i] = shares[i] > 0 ? std::exp2(-effective[i] / shares[i] / settings_.dampening) : 0;
  }
}

}  // namespace twinrack
