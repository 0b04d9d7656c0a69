#include "model/scheduler/policies/plan.hpp"

namespace twinrack {
namespace {

class ProcessorPlan final : public Plan {
public:
  explicit ProcessorPlan(Controller& controller) : controller_(controller) { clear(); }

  void clear() override { free_ = {controller_.now, controller_.selector.idle().free_cores()}; }
  void advance() override { free_.advance_to(controller_.now); }

  void book(const Booking& booking, int sign) override { take(booking.when, booking.cores * sign); }
  void book(std::span<const Share> shares, Interval when, int sign) override {
    std::int64_t cores = 0;
    for (const Share& share : shares) cores += std::int64_t{share.cores} * share.node_count;
    take(when, cores * sign);
  }

  std::optional<Booking> earliest(const Entry& entry, Seconds latest) override {
    const Seconds start = first_gap(entry, latest, never);
    if (start == never) return std::nullopt;
    return Booking{{start, start + entry.duration}, entry.shape->least_cores};
  }

  void bring_forward(const Entry& entry, Booking& booking) override {
    // From its present start on, the job has its own cores; so the booking need not be taken out for the search.
    const Seconds start = first_gap(entry, booking.when.from, booking.when.from);
    if (start >= booking.when.from) return;
    book(booking, -1);
    booking.when = {start, start + entry.duration};
    book(booking, 1);
  }

private:
  void take(Interval when, std::int64_t cores) {
    free_.update(when.from, when.to, [cores](std::int64_t& free, Seconds, Seconds) { free -= cores; });
  }

  /// The first start up to `latest` with enough cores for the duration, or at least `until`.
  Seconds first_gap(const Entry& entry, Seconds latest, Seconds until) const {
    const std::int64_t cores = entry.shape->least_cores;
    for (std::size_t first = 0; first < free_.size() && free_[first].from <= latest; ++first) {
      if (free_[first].value < cores) continue;
      const Seconds start = free_[first].from;
      const Seconds end = std::min(start + entry.duration, until);
      do {
        if (++first == free_.size() || free_[first].from >= end) return start;
      } while (free_[first].value >= cores);
    }
    return never;
  }

  Controller& controller_;
  StepFunction<Seconds, std::int64_t> free_;
};

}  // namespace

std::unique_ptr<Plan> make_processor_plan(Controller& controller) {
  return std::make_unique<ProcessorPlan>(controller);
}

}  // namespace twinrack
