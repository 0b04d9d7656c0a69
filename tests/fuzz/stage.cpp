#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "tests/fuzz/targets.hpp"

namespace twinrack::fuzz {
namespace {

class OneSecondSteps : public SimulatedMachine {
public:
  Seconds advance_to(Seconds moment) override {
    for (const auto& [job, end] : ends_) moment = std::min(moment, end);
    done_.clear();
    for (const auto& [job, end] : ends_) {
      if (end == moment) done_.push_back(job);
    }
    for (const JobIndex job : done_) ends_.erase(job);
    return now_ = moment;
  }
  std::span<const JobIndex> done() const override { return done_; }
  void start(JobIndex job, const Step& /*step*/, NodeId /*home*/) override { ends_[job] = now_ + Seconds{1}; }
  void stop(JobIndex job, Step& /*step*/) override { ends_.erase(job); }

private:
  Seconds now_;
  std::map<JobIndex, Seconds> ends_;
  std::vector<JobIndex> done_;
};

}  // namespace

Stage stage_without_simgrid() {
  const auto machine = std::make_shared<OneSecondSteps>();
  return {.start_machine = [machine](const Cluster&, bool) -> SimulatedMachine& { return *machine; },
          .measure = [](const auto&...) -> Measurement { throw InputError({}, "the fuzzer measures no kernels"); }};
}

}  // namespace twinrack::fuzz
