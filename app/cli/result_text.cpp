#include "app/cli/result_text.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include <fmt/format.h>
#include <unistd.h>

#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::cli {
namespace {

constexpr std::size_t margin = 14;
constexpr std::size_t text_width = 86;
constexpr std::size_t most_reasons = 3;

std::string jobs_text(const Summary& summary) {
  std::vector<JobState> states;
  for (int number = 0; number < job_state_count; ++number) {
    if (summary.jobs_by_state.at(number) > 0) states.push_back(static_cast<JobState>(number));
  }
  std::ranges::stable_sort(states, std::greater(), [&](JobState state) { return summary.jobs_in(state); });
  std::vector<std::string> outcomes;
  outcomes.reserve(states.size());
  for (const JobState state : states) {
    outcomes.push_back(fmt::format("{} {}", fmt::group_digits(summary.jobs_in(state)), to_string(state)));
  }
  std::string counts = fmt::format("{} simulated", fmt::group_digits(summary.jobs_simulated));
  if (summary.jobs_left_out > 0) {
    counts = fmt::format("{} read: {}, {} left out", fmt::group_digits(summary.jobs_read()), counts,
                         fmt::group_digits(summary.jobs_left_out));
  }
  if (summary.attempts > summary.jobs_simulated) counts += "; " + counted(summary.attempts, "attempt");
  const std::string lines = labelled("Jobs", counts);
  return outcomes.empty() ? lines : lines + labelled("Outcomes", fmt::to_string(fmt::join(outcomes, ", ")));
}

std::string reasons_text(std::string_view label, const std::vector<ReasonCount>& reasons) {
  std::string lines;
  for (std::size_t i = 0; i < std::min(reasons.size(), most_reasons); ++i) {
    const std::string_view reason = reasons[i].reason.empty() ? "None" : std::string_view(reasons[i].reason.str());
    lines += labelled(i == 0 ? label : "", fmt::format("{}: {}", counted(reasons[i].jobs, "job"), reason));
  }
  if (reasons.size() <= most_reasons) return lines;
  return lines + labelled("", "and " + counted(static_cast<long long>(reasons.size() - most_reasons), "other reason"));
}

std::string waits_text(const Summary& summary) {
  if (!summary.wait) return labelled("Wait", "no job of this period started");
  const double backfilled = static_cast<double>(summary.backfilled) / static_cast<double>(summary.waits_counted);
  return labelled("Wait", statistics_text(*summary.wait)) +
         labelled("Slowdown", fmt::format("mean {:.2f}, bounded at {}", *summary.mean_bounded_slowdown,
                                          format_duration(slowdown_bound))) +
         labelled("Backfilled", fmt::format("{} of {} ({})", fmt::group_digits(summary.backfilled),
                                            counted(summary.waits_counted, "start"), percent(backfilled)));
}

std::string shares_text(std::string_view label, const std::array<std::optional<double>, 3>& shares,
                        std::string_view remark = "") {
  constexpr std::array names{"CPU", "memory", "GPU"};
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (shares.at(i)) parts.push_back(fmt::format("{} {}", names.at(i), percent(*shares.at(i))));
  }
  return parts.empty() ? "" : labelled(label, fmt::format("{}{}", fmt::join(parts, ", "), remark));
}

std::string utilisation_text(const Summary& summary) {
  std::string text =
      shares_text("Utilisation", {summary.cpu_utilisation, summary.memory_utilisation, summary.gpu_utilisation}) +
      shares_text("Used", {summary.cpu_efficiency, summary.memory_efficiency, summary.gpu_efficiency},
                  " of what was allocated");
  if (summary.contention)
    text += labelled("Contention", percent(*summary.contention) + " of runtime lost to other jobs");
  if (summary.energy && summary.period.length() > Seconds{}) {
    text +=
        labelled("Energy", fmt::format("{}, at {} on average", format_amount(summary.energy->value / hour.value, "Wh"),
                                       format_amount(summary.energy->value / summary.period.length().value, "W")));
  }
  return text;
}

std::string in_the_loop_text(const Run& run, const Summary& summary) {
  std::string text;
  for (const ProgramRecord& program : summary.in_the_loop) {
    text += labelled(
        text.empty() ? "In the loop" : "",
        fmt::format("job {}, {}", to_string(run.history.attempts[program.attempt].id), measurement_text(program)));
  }
  return text;
}

}  // namespace

std::string labelled(std::string_view label, std::string_view text) {
  static const bool wraps = isatty(STDOUT_FILENO) != 0;
  std::string lines;
  do {
    // A word that is too long stays whole, and so does a command, which the user will want to copy.
    std::size_t end = std::min(text.find('\n'), text.size());
    if (wraps && end > text_width && !trimmed(text).starts_with("sacct ")) {
      const std::size_t space = text.rfind(' ', text_width);
      end = std::min(end, space != std::string_view::npos ? space : text.find(' '));
    }
    lines += fmt::format("{:{}}{}\n", lines.empty() ? label : "", margin, text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  } while (!text.empty());
  return lines;
}

std::string table(const std::vector<TableRow>& rows) {
  std::vector<std::size_t> widths;
  for (const TableRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string lines;
  for (const TableRow& row : rows) {
    lines += row.size() == 1 ? row[0] : fmt::format("{:{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) lines += fmt::format("   {:>{}}", row[i], widths[i]);
    lines += '\n';
  }
  return lines;
}

std::string statistics_text(const Statistics& statistics) {
  return fmt::format("mean {}, median {}, 95th percentile {}", format_duration(statistics.mean),
                     format_duration(statistics.median), format_duration(statistics.p95));
}

std::string heading(const Run& run) {
  return run.title + "\n\n" + labelled("Cluster", cluster_text(run.cluster)) +
         labelled("Policy", to_string(run.policy)) + labelled("Demand", demand_text(run.demand));
}

std::string summary_text(const Run& run, const Summary& summary) {
  return heading(run) + jobs_text(summary) + reasons_text("Rejected", summary.rejection_reasons) +
         reasons_text("Left pending", summary.pending_reasons) + '\n' +
         labelled("Period", period_text(run, summary.period)) + waits_text(summary) + utilisation_text(summary) +
         in_the_loop_text(run, summary);
}

}  // namespace twinrack::cli
