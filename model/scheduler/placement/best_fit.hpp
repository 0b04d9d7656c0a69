#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/scheduler/placement/picking.hpp"

namespace twinrack {

/// Slurm's default placement: the smallest block of consecutive nodes that holds the job, or else the largest blocks.
class BestFit {
public:
  /// `offers` ascend by node. Those already taken are the nodes that the job named.
  void pick(std::span<Offer> offers, bool contiguous, Picking& picking);

private:
  struct Block {
    std::span<Offer> offers;
    Supply supply;
    std::int64_t rank = 0;
  };

  void find_blocks(std::span<Offer> offers, bool contiguous);
  Block* smallest_sufficient(const Picking& picking, const std::int64_t* rank);

  std::vector<Block> blocks_;
};

}  // namespace twinrack
