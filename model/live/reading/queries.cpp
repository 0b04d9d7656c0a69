#include "model/live/reading/queries.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace twinrack::live {
namespace {

constexpr std::array<std::string_view, query_count> command_lines{
    "scontrol show config",
    "scontrol --all --details show job",
    "scontrol --all --details show node",
    "scontrol --all show partition",
    "scontrol show reservation",
    "scontrol show topology",
    "sshare --all --parsable2 --format=Account,User,Partition,RawShares,RawUsage",
    "sacctmgr --readonly --parsable2 show assoc tree cluster=CLUSTER",
    "sacctmgr --readonly --parsable2 show qos",
    "sacctmgr --readonly --parsable2 show user format=User,DefaultAccount",
    "sacct --allusers --allocations --duplicates --parsable2 --starttime=DATE "
    "--format=JobID,User,Account,Partition,QOS,Submit,Start,End,Elapsed,Timelimit,State,AllocTRES,NCPUS,NodeList,"
    "JobName",
};

}  // namespace

Words command_of(Query query, std::string_view value) {
  Words words = split_words(command_lines.at(static_cast<std::size_t>(query)));
  for (std::string& word : words) {
    if (!value.empty() && (word.ends_with("=CLUSTER") || word.ends_with("=DATE")))
      word.replace(word.find('=') + 1, word.size(), value);
  }
  return words;
}

const Words& query_environment() {
  static const Words variables{"SLURM_TIME_FORMAT=%FT%T%z", "SLURM_BITSTR_LEN=0"};
  return variables;
}

Words over_ssh(const std::string& host, const Words& command) {
  if (host.empty() || host.starts_with('-'))
    throw InputError({}, fmt::format("--ssh is '{}', but it should be a host such as login or alice@login", host));
  // ssh hands one line to the remote user's shell. `env` sets variables in csh too.
  const std::string line = fmt::format("env {} {}", quoted_words(query_environment()), quoted_words(command));
  return {"ssh", "-T", "-oBatchMode=yes", "-oClearAllForwardings=yes", "--", host, line};
}

std::string quoted_words(const Words& words) {
  Words quoted(words.size());
  std::ranges::transform(words, quoted.begin(), shell_word);
  return fmt::to_string(fmt::join(quoted, " "));
}

}  // namespace twinrack::live
