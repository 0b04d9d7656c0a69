#pragma once

#include <stdexcept>

#include "model/run/machine.hpp"

namespace twinrack {

/// A machine that is only a clock. Jobs with fixed runtimes need no more, and unlike SimGrid's engine, a process may
/// have any number of these.
class PlainClock : public SimulatedMachine {
public:
  Seconds advance_to(Seconds moment) override { return moment; }
  std::span<const JobIndex> done() const override { return {}; }
  void start(JobIndex /*job*/, const Step& /*step*/, NodeId /*home*/) override {
    throw std::logic_error("a job that is described by its work needs SimGrid");
  }
  void stop(JobIndex /*job*/, Step& /*step*/) override {}
};

}  // namespace twinrack
