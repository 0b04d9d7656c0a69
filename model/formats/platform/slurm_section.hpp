#pragma once

#include <cstdint>

#include "model/cluster/slurm_settings.hpp"
#include "model/formats/platform/reading.hpp"

namespace twinrack {

/// The least that a job is given of a node.
enum class AllocationUnit : std::uint8_t { Core, Socket, Node };

/// The `slurm` section: the settings themselves, and those that end up in node groups, partitions and switches.
struct SlurmSection {
  SlurmSettings settings;
  AllocationUnit unit = AllocationUnit::Core;
  MemoryRules memory;
  bool states_default_memory = false;
  int default_cpus_per_gpu = 0;
  bool gang = false;
  bool uses_switches = false;
};

SlurmSection read_slurm_section(const Field& slurm, Reading& reading);

}  // namespace twinrack
