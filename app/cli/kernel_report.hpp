#pragma once

#include <optional>
#include <string>

#include "model/work/layout.hpp"
#include "simgrid/launch/native.hpp"

namespace twinrack::cli {

/// A kernel's results, in those of the three ways that were taken.
struct KernelReport {
  KernelCall call;
  std::string platform;  ///< Empty if only this machine was used, as are `nodes`.
  std::string nodes;     ///< A Slurm host list.
  std::optional<KernelResult> native, smpi, model;
};

std::string kernel_text(const KernelReport& report);
std::string kernel_json(const KernelReport& report);

std::string kernel_list_text();
std::string kernel_list_json();

}  // namespace twinrack::cli
