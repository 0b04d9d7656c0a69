#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "model/commands/queries/job_rows.hpp"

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

}  // namespace

std::string sprio(const Query& query) {
  const QueryOptions options(query, sprio_options);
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
  const LetterFormat format(options, options.value("format").value_or(is_long ? usual + " %.11N %.20T" : usual),
                            sprio_headers);
  std::string text = format.header();
  if (options.has("weights")) {
    return text + format.line([&](char letter) -> std::string {
      return weights.contains(letter) ? fmt::format("{:.0f}", weights.at(letter))
             : letter == 'i'          ? "Weights"
             : letter == 'S'          ? "1"
                                      : "";
    });
  }
  const std::vector<JobId> ids = job_ids_in(options, options.value("jobs").value_or(""));
  std::vector<JobRow> rows = job_rows(query.state, {});
  std::ranges::stable_sort(rows, {}, [](const JobRow& row) { return row->id; });
  for (const JobRow& row : rows) {
    if (row->is_queued && passes_filters(*row.job, options) && (ids.empty() || row.is_among(ids)))
      text += format.line([&](char letter) { return sprio_cell(letter, *row.job); });
  }
  return text;
}

}  // namespace twinrack
