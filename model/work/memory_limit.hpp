#pragma once

#include <span>
#include <vector>

#include "model/work/steps.hpp"

/// A program that needs more memory than its job has.
namespace twinrack {

/// The part of its peak memory that a program can have on its tightest node.
double part_that_fits(Mebibytes peak, const NodeUses& uses, std::span<const Share> shares, const Cluster& cluster);

/// Keeps what fits in `time`.
void cut_short(std::vector<Step>& steps, Seconds time);

}  // namespace twinrack
