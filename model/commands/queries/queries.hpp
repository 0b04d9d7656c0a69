#pragma once

#include <span>
#include <string>

#include "model/commands/command_line.hpp"
#include "model/commands/twin/cluster_state.hpp"

/// Slurm's commands that only print. Each gives what Slurm 22.05 would print, and throws CommandError with all that
/// Slurm would say to refuse.
namespace twinrack {

inline constexpr std::string_view slurm_version = "22.05.8";

struct Query {
  const Cluster& cluster;
  Calendar calendar;
  const ClusterState& state;
  Symbol user;
  std::string_view command;
  std::span<const std::string> words;  ///< After its name.
  std::size_t most_text = 0;           ///< A longer table is refused.
};

std::string squeue(const Query& query);
std::string sinfo(const Query& query);
std::string sprio(const Query& query);
std::string sshare(const Query& query);
std::string sacct(const Query& query);
std::string seff(const Query& query);
/// `sacctmgr show qos`.
std::string sacctmgr(const Query& query);
/// `scontrol show ...`.
std::string scontrol_show(const Query& query);

}  // namespace twinrack
