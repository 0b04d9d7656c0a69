#pragma once

#include <span>
#include <string_view>

#include "model/run/playout.hpp"

/// What libFuzzer calls, and what `kept_inputs_test` calls again with the files in tests/fuzz/inputs.
namespace twinrack::fuzz {

struct Target {
  std::string_view name;
  void (*read)(std::string_view input);

  /// A reader may refuse its input. Anything else that it throws is a bug, and is let through.
  void operator()(std::string_view input) const;
};

std::span<const Target> targets();

/// Stands in for SimGrid, which the fuzzer does not link: every step of a job takes a second.
Stage stage_without_simgrid();

}  // namespace twinrack::fuzz
