#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/formats/platform/node_finder.hpp"
#include "model/formats/platform/reading.hpp"
#include "model/formats/platform/slurm_section.hpp"

namespace twinrack {

/// The keys of a partition: those of slurm.conf in snake case, and `exclude`.
std::span<const std::string_view> partition_keys();

/// A setting as slurm.conf spells it, such as MaxTime=60, under its key in a platform and with its unit. Nothing if a
/// partition has no such key.
std::optional<Document> partition_setting_from_slurm(const Document& setting);

/// What a platform YAML without `partitions` gets.
Document partition_of_all_nodes(Location where);

std::vector<Partition> read_partitions(const Field& partitions, const Cluster& cluster, const SlurmSection& slurm,
                                       NodeFinder& finder, Reading& reading);

}  // namespace twinrack
