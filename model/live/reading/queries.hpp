#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/commands/command_line.hpp"

/// The only commands that are ever run on a real cluster. Each of them only reads.
namespace twinrack::live {

enum class Query : std::uint8_t {
  Config,
  Jobs,
  JobIds,
  Nodes,
  Partitions,
  Reservations,
  Topology,
  Shares,
  Associations,
  Qos,
  Users,
  History,
};
inline constexpr int query_count = static_cast<int>(Query::History) + 1;

/// `value` takes the place of CLUSTER or DATE.
Words command_of(Query query, std::string_view value = "");
/// Variables that make the output the same for every user: dates with their time zone, and whole lists of tasks.
/// Each date ends in `mark`.
Words query_environment(std::string_view mark = "");

/// Slurm quotes nothing, so a job's name or comment can imitate whole lines of a listing. It cannot guess this, which
/// the dates in the real lines end in.
std::string new_mark();

/// The same command on another machine, through the user's own ssh. Throws InputError if ssh would take `host` for an
/// option.
Words over_ssh(const std::string& host, const Words& command, const Words& variables);

}  // namespace twinrack::live
