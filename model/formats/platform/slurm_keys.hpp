#pragma once

#include <span>
#include <string_view>

#include "model/formats/field.hpp"
#include "model/formats/platform/reading.hpp"

/// The cluster-wide keys of slurm.conf, old and new, and what twinrack makes of each.
namespace twinrack {

std::span<const std::string_view> slurm_keys();
bool is_slurm_key(std::string_view key);
/// False for daemons' paths, ports, passwords and the like, which are not kept.
bool affects_scheduling(std::string_view key);
void note_unmodelled_keys(const Field& slurm, Unmodelled& unmodelled);

}  // namespace twinrack
