#include "model/live/reading/queries.hpp"

#include <array>
#include <random>

#include <fmt/format.h>

namespace twinrack::live {
namespace {

constexpr std::array<std::string_view, query_count> command_lines{
    "scontrol show config",
    "scontrol --all --details show job",
    "squeue --all --noheader --states=all --format=%A,%U,%V",
    "scontrol --all --details show node",
    "scontrol --all show partition",
    "scontrol show reservation",
    "scontrol show topology",
    "sshare --all --parsable2 --format=Account,User,Partition,RawShares,RawUsage",
    "sacctmgr --readonly --parsable2 show assoc tree cluster=CLUSTER",
    "sacctmgr --readonly --parsable2 show qos",
    "sacctmgr --readonly --parsable2 show user format=User,DefaultAccount",
    "sacct --allusers --allocations --duplicates --parsable2 --starttime=DATE "
    // Even with --parsable2, sacct cuts a date to its field's width, and the usual width leaves out the time zone.
    "--format=JobID,User,Account,Partition,QOS,Submit%31,Start%31,End%31,Elapsed,Timelimit,State,AllocTRES,NCPUS,"
    "NodeList,JobName",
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

Words query_environment(std::string_view mark) {
  return {fmt::format("SLURM_TIME_FORMAT=%FT%T%z{}", mark), "SLURM_BITSTR_LEN=0"};
}

std::string new_mark() {
  // A date has 24 letters, and Slurm has room for 31.
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  std::random_device random;
  std::string mark = "_......";
  for (char& letter : std::span(mark).subspan(1)) letter = letters[random() % letters.size()];
  return mark;
}

Words over_ssh(const std::string& host, const Words& command, const Words& variables) {
  if (host.empty() || host.starts_with('-'))
    throw InputError({}, fmt::format("--ssh is '{}', but it should be a host such as login or alice@login", host));
  // ssh hands one line to the remote user's shell. `env` sets variables in csh too.
  const std::string line = fmt::format("env {} {}", quoted_line(variables), quoted_line(command));
  return {"ssh", "-T", "-oBatchMode=yes", "-oClearAllForwardings=yes", "--", host, line};
}

}  // namespace twinrack::live
