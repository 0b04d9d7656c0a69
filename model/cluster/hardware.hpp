#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/base/units.hpp"

/// The figures from which runtimes and energy follow. Every default here is assumed; docs/model.md has the models.
namespace twinrack {

/// What one MPI message takes from send to receive when nothing else is under way.
struct MessageCost {
  /// What protocol changes and copies add at one size. Between sizes it is interpolated; past the last it stays.
  struct Overhead {
    Bytes size;
    Seconds time;
  };

  Seconds latency{1e-6};
  BytesPerSecond bandwidth{12.5e9};
  std::vector<Overhead> overheads;  ///< Ascending by size. At 0 bytes there is none.

  Seconds overhead(Bytes size) const;
  Seconds time(Bytes size) const { return latency + overhead(size) + size / bandwidth; }
};

/// Power rises in a straight line from `idle` to `busy` with the share of cores at work.
struct Power {
  Watts idle, busy;
};

struct Disks {
  BytesPerSecond read_bandwidth{1e9}, write_bandwidth{1e9};
};

/// Of one GPU. No two jobs share one, nor its links.
struct GpuFigures {
  FlopsPerSecond speed{10e12};
  BytesPerSecond memory_bandwidth{1e12}, pcie{12e9};
  std::optional<BytesPerSecond> nvlink;  ///< Without it, GPUs talk over PCIe.
  Power power;
};

/// Of one node.
struct NodeFigures {
  /// What one core reaches in a matrix product.
  FlopsPerSecond core_speed{30e9};
  /// What a core does with all its hardware threads, over what it does with one.
  double smt_gain = 1.2;
  /// As STREAM's triad counts it, for the whole node and for one core alone.
  BytesPerSecond memory_bandwidth{100e9}, core_memory_bandwidth{10e9};
  /// By kernel, the operations that one core does in a second, where they were measured.
  std::map<std::string, FlopsPerSecond, std::less<>> kernel_speeds;
  MessageCost local_mpi{Seconds{0.3e-6}, BytesPerSecond{8e9}};
  BytesPerSecond ethernet{1.25e9};  ///< Its link if it is not on the fabric.
  Disks scratch;
  std::optional<Power> power;  ///< Without its GPUs.
  GpuFigures gpu;
};

/// A link from each node to one switch, or to the leaves of a two-level fat tree.
struct Fabric : MessageCost {
  std::string name = "network";
  int nodes_per_leaf = 0;       ///< 0 for one switch. Leaves are filled in the order of the nodes.
  double oversubscription = 1;  ///< A full leaf's bandwidth to its nodes, over its bandwidth upwards.

  BytesPerSecond uplink() const { return bandwidth * (nodes_per_leaf / oversubscription); }
};

/// A file server on the fabric.
struct Storage : Disks {
  std::string name = "storage";
  Bytes capacity{100e12};
  std::optional<Bytes> home_quota;  ///< For each user.
};

}  // namespace twinrack
