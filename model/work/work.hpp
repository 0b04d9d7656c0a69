#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/base/symbol.hpp"
#include "model/base/units.hpp"

namespace twinrack {

enum class Pattern : std::uint8_t {
  PingPong,  ///< The first and the last rank, there and back.
  Halo,      ///< Each rank with the one before and the one after it.
  Allreduce,
  AllToAll,  ///< `size` from each rank to each other.
};

/// An MPI operation that all ranks repeat.
struct Exchange {
  Pattern pattern = Pattern::Halo;
  Bytes size;  ///< Of one message.
  double count = 1;
};

/// What a program does, whatever it runs on. Amounts are totals over the job, and are split evenly among its threads.
struct Work {
  Flops flops;        ///< At NodeFigures::core_speed.
  double serial = 0;  ///< Amdahl's fraction of `flops`.
  int threads = 0;    ///< In all; 0 for one on each CPU that the job asked for.
  int ranks = 0;      ///< 0 for one for each task.
  Bytes stream;       ///< To and from memory.
  std::vector<Exchange> mpi;
  Bytes read, write;                  ///< On shared storage.
  Bytes home;                         ///< The part of `write` that stays in its user's home.
  Bytes scratch_read, scratch_write;  ///< On the nodes' own disks.

  struct OnGpus {
    Flops flops;
    Bytes stream;
    Bytes copy;    ///< Between host and GPUs.
    Bytes peer;    ///< Between GPUs.
    int used = 0;  ///< 0 for all that the job holds.
  } gpu;

  Mebibytes peak_memory;  ///< 0 if it is not known.
};

/// One of the bundled kernels. 0 stands for the kernel's default.
struct KernelCall {
  Symbol name;
  std::int64_t size = 0;  ///< Of the whole problem, in the kernel's own unit.
  int iterations = 0;
  int ranks = 1;
  int threads = 1;  ///< Of each rank.
};

}  // namespace twinrack
