#include "model/formats/logs/sacct_columns.hpp"

#include <algorithm>
#include <cctype>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "model/base/text.hpp"

namespace twinrack::sacct {
namespace {

using enum Column;
using Name = std::pair<std::string_view, Column>;

constexpr std::array column_names = std::to_array<Name>({
    {"JobID", JobId},
    {"JobIDRaw", JobIdRaw},
    {"JobName", JobName},
    {"User", User},
    {"Account", Account},
    {"Partition", Partition},
    {"QOS", Qos},
    {"Cluster", Cluster},
    {"Reservation", Reservation},
    {"State", State},
    {"Reason", Reason},
    {"Submit", Submit},
    {"Eligible", Eligible},
    {"Start", Start},
    {"End", End},
    {"Elapsed", Elapsed},
    {"ElapsedRaw", ElapsedRaw},
    {"Suspended", Suspended},
    {"Timelimit", Timelimit},
    {"TimelimitRaw", TimelimitRaw},
    {"NCPUS", NCpus},
    {"AllocCPUS", NCpus},
    {"ReqCPUS", ReqCpus},
    {"NNodes", NNodes},
    {"AllocNodes", AllocNodes},
    {"ReqNodes", ReqNodes},
    {"ReqMem", ReqMem},
    {"AllocTRES", AllocTres},
    {"ReqTRES", ReqTres},
    {"AllocGRES", AllocGres},
    {"ReqGRES", ReqGres},
    {"NodeList", NodeList},
    {"Constraints", Constraints},
    {"SubmitLine", Prose},
    {"Comment", Prose},
    {"AdminComment", Prose},
    {"SystemComment", Prose},
    {"Extra", Prose},
    {"WorkDir", Prose},
    // The names in NREL's published exports.
    {"Name", JobName},
    {"SubmitTime", Submit},
    {"EligibleTime", Eligible},
    {"StartTime", Start},
    {"EndTime", End},
    {"RunTime", Elapsed},
    {"WallclockReq", TimelimitSeconds},
    {"ProcessorsReq", ReqCpus},
    {"NodesReq", ReqNodes},
    {"GPUsReq", Gpus},
    {"MemReq", ReqMem},
});

}  // namespace

Column column_named(std::string_view name) {
  std::string letters(name.substr(0, name.find('%')));
  std::erase_if(letters, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  if (letters.empty()) return Unnamed;
  const auto* const found =
      std::ranges::find_if(column_names, [&](const Name& known) { return equal_ignoring_case(known.first, letters); });
  return found == column_names.end() ? Other : found->second;
}

std::string_view name_of(Column column) {
  const auto* const found = std::ranges::find(column_names, column, &Name::second);
  return found == column_names.end() ? "" : found->first;
}

std::string missing_for_replay(const ColumnSet& present) {
  std::vector<std::string_view> missing;
  if (!present.has_any(JobId, JobIdRaw)) missing.emplace_back("JobID");
  if (!present.has_any(Submit)) missing.emplace_back("Submit");
  if (!present.has_any(Elapsed, ElapsedRaw) && !(present.has_any(Start) && present.has_any(End))) {
    missing.emplace_back("Elapsed (or Start and End)");
  }
  if (!present.has_any(NCpus, ReqCpus, AllocTres, ReqTres)) missing.emplace_back("NCPUS (or AllocCPUS or AllocTRES)");
  return fmt::format("{}", fmt::join(missing, ", "));
}

}  // namespace twinrack::sacct
