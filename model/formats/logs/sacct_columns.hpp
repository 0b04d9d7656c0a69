#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

namespace twinrack::sacct {

inline constexpr std::size_t npos = std::string_view::npos;

/// The columns of sacct that twinrack tells apart.
enum class Column : std::uint8_t {
  JobId,
  JobIdRaw,
  JobName,
  User,
  Account,
  Partition,
  Qos,
  Cluster,
  Reservation,
  State,
  Reason,
  Submit,
  Eligible,
  Start,
  End,
  Elapsed,
  ElapsedRaw,
  Suspended,
  Timelimit,
  TimelimitRaw,
  TimelimitSeconds,  ///< Only in exports.
  NCpus,
  ReqCpus,
  NNodes,
  AllocNodes,
  ReqNodes,
  Gpus,  ///< Only in exports.
  ReqMem,
  AllocTres,
  ReqTres,
  AllocGres,
  ReqGres,
  NodeList,
  Constraints,
  Prose,    ///< Not used, but may hold anything, line breaks included: SubmitLine, Comment...
  Unnamed,  ///< Such as the one that the last delimiter of `sacct -p` seems to open.
  Other,
};
inline constexpr std::size_t column_count = static_cast<std::size_t>(Column::Other) + 1;

/// Ignores letter case, spaces, punctuation and a width such as "%30".
Column column_named(std::string_view name);
std::string_view name_of(Column column);
constexpr bool is_used(Column column) { return column < Column::Prose; }

class ColumnSet {
public:
  void add(Column column) { bits_.set(static_cast<std::size_t>(column)); }
  template <class... Columns>
  bool has_any(Columns... columns) const {
    return (bits_[static_cast<std::size_t>(columns)] || ...);
  }

private:
  std::bitset<column_count> bits_;
};

/// One job or step, as text, whichever layout it came in. An absent column is empty.
struct Row {
  std::array<std::string_view, column_count> cells;
  int line = 0;

  std::string_view& operator[](Column column) { return cells[static_cast<std::size_t>(column)]; }
  std::string_view operator[](Column column) const { return cells[static_cast<std::size_t>(column)]; }
  std::string_view id() const { return (*this)[(*this)[Column::JobId].empty() ? Column::JobIdRaw : Column::JobId]; }
};

/// "Submit, Elapsed (or Start and End)": what a replay needs and `present` lacks. Empty if nothing.
std::string missing_for_replay(const ColumnSet& present);

/// The remedy for a log that cannot be replayed.
inline constexpr std::string_view recommended_command =
    "sacct --allusers --allocations --duplicates --parsable2 --starttime=now-30days --endtime=now "
    "--format=JobID,User,Account,Partition,QOS,Submit,Eligible,Start,End,Elapsed,Timelimit,State,Reason,NNodes,NCPUS,"
    "ReqMem,ReqTRES,AllocTRES,NodeList,Constraints,JobName > jobs.sacct";

}  // namespace twinrack::sacct
