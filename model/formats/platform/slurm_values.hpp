#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/text.hpp"
#include "model/cluster/slurm_settings.hpp"
#include "model/formats/field.hpp"
#include "model/formats/platform/reading.hpp"

/// Values as slurm.conf and sacctmgr spell them. Times and memory may carry twinrack's units too.
namespace twinrack {

/// In lower case without blanks and underscores, so that "MaxTime" is "max_time" and "Def QOS" is "DefQOS".
std::string squashed(std::string_view key);
/// UNLIMITED, INFINITE or -1.
bool is_unlimited(const Field& field);
/// "a=b" as "a" and "b"; the second is empty if there is no '='.
std::pair<std::string_view, std::string_view> split_assignment(std::string_view text);
/// The items of "a=1,b", of a YAML list of them, or of a YAML map.
std::vector<std::string> slurm_assignments(const Field& field);
/// The index in `names` of "KIND/NAME", or of a bare "NAME".
std::optional<std::size_t> slurm_plugin(const Field& field, std::string_view kind,
                                        std::initializer_list<std::string_view> names);

/// A bare number counts `unit`s.
std::optional<Seconds> slurm_duration(const Field& field, Seconds unit);
/// Up to whole minutes, as Slurm stores it.
Seconds in_whole_minutes(Seconds duration);
/// A bare number is in MB. UNLIMITED is 0.
std::optional<Mebibytes> slurm_memory(const Field& field);
/// A count, or `no_limit`.
std::optional<int> slurm_limit(const Field& field);
/// A host list, or a YAML list of them.
std::vector<std::string> read_hostlist(const Field& field);
/// Names of accounts or QOS, which Slurm keeps in lower case.
std::vector<Symbol> slurm_names(const Field& field);

struct PreemptWords {
  PreemptMode mode = PreemptMode::Off;
  bool gang = false;
};
/// Nothing for "cluster", which defers to the cluster's mode.
std::optional<PreemptWords> slurm_preempt_mode(const Field& field, Unmodelled& unmodelled);

/// Changes the parts of `tres` that "cpu=8,mem=4G,gres/gpu=2" names. -1 gives a part its value in `unset`.
void read_tres(const Field& field, Tres& tres, const Tres& unset, Unmodelled& unmodelled);
/// "CPU=1.0,Mem=0.25G,GRES/gpu=2"
TresWeights read_tres_weights(const Field& field, Unmodelled& unmodelled);

}  // namespace twinrack
