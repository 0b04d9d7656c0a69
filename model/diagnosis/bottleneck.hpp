#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace twinrack {

struct Diagnosis;
struct Run;

/// The one thing that holds a cluster back most.
struct ClusterBottleneck {
  enum class Kind : std::uint8_t {
    None,
    Cpus,
    Memory,
    Gpus,
    Storage,
    Network,
    MemoryBandwidth,
    Scratch,
    Limits,
    Downtime
  };
  Kind kind = Kind::None;
  std::string headline;  ///< "Memory is the bottleneck."
  std::string text;      ///< The evidence, in whole sentences.
};

/// A word for programs: "cpus", "memory", "gpus", "storage", "network", "limits", "none" and the rest.
std::string_view to_string(ClusterBottleneck::Kind kind);

/// From the other parts of the diagnosis.
ClusterBottleneck find_bottleneck(const Run& run, const Diagnosis& diagnosis);

}  // namespace twinrack
