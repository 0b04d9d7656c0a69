#pragma once

#include <map>
#include <string>

#include "model/live/reading/observer.hpp"
#include "tests/support/test_files.hpp"

namespace twinrack::test {

/// Answers attach's commands with what a real Slurm 22.05 printed. A command without an answer fails.
struct RecordedCluster {
  static std::string sample(const std::string& name) {
    return contents(source_dir() / "tests/data/slurm/samples" / name);
  }

  std::map<live::Query, std::string> answers{
      {live::Query::Config, sample("scontrol-show-config.txt")},
      {live::Query::Jobs, sample("scontrol-show-job.txt")},
      {live::Query::Nodes, sample("scontrol-show-node.txt")},
      {live::Query::Partitions, sample("scontrol-show-partition.txt")},
      {live::Query::Reservations, sample("scontrol-show-reservation.txt")},
      {live::Query::Associations, sample("sacctmgr-show-assoc-P.txt")},
      {live::Query::Qos, sample("sacctmgr-show-qos-P.txt")},
      {live::Query::Users, ""},
      {live::Query::History, sample("sacct-P-ALL-duplicates.txt")},
      // The figures of sshare-a-l.txt.
      {live::Query::Shares,
       "Account|User|Partition|RawShares|RawUsage\nroot||||513616\n root|root||1|0\n"
       " biology|||30|10870\n  biology|carol||1|10094\n  biology|dave||1|775\n"
       " cs|||20|17628\n  cs|erin||1|15028\n  cs|frank||1|2600\n"
       " physics|||50|485116\n  physics|alice||1|480959\n  physics|bob||1|4156\n"}};

  std::string operator()(const Words& command, const Words& /*variables*/) const {
    for (const auto& [query, answer] : answers) {
      const bool is_same =
          std::ranges::equal(live::command_of(query), command, [](const std::string& listed, const std::string& given) {
            return listed == given || listed.ends_with("=DATE") || listed.ends_with("=CLUSTER");
          });
      if (is_same) return answer;
    }
    throw live::Unanswered(command.front() + " exited with status 1");
  }
};

}  // namespace twinrack::test
