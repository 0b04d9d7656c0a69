#include <algorithm>

#include "model/scheduler/policies/plan.hpp"

namespace twinrack {
namespace {

class NodePlan final : public Plan {
public:
  explicit NodePlan(Controller& controller) : controller_(controller) { clear(); }

  void clear() override {
    nodes_.clear();
    for (const Node& node : controller_.cluster.nodes)
      nodes_.emplace_back(controller_.now, Vacancy::idle(controller_.cluster, node.group));
  }
  // Each node forgets its past when it is next booked.
  void advance() override {}

  void book(const Booking& booking, int sign) override { book(booking.shares, booking.when, sign); }
  void book(std::span<const Share> shares, Interval when, int sign) override {
    for (const Share& share : shares) {
      for (NodeId node = share.first_node; node < end_node(share); ++node) {
        nodes_[node].advance_to(controller_.now);
        nodes_[node].update(when.from, when.to, [&](Vacancy& vacancy, Seconds, Seconds) {
          sign > 0 ? vacancy.take(share) : vacancy.release(share);
        });
      }
    }
  }

  std::optional<Booking> earliest(const Entry& entry, Seconds latest) override {
    const Shape& shape = *entry.shape;
    if (latest == controller_.now && !controller_.selector.adds_up(shape, controller_.books, shape.nodes))
      return std::nullopt;
    openings_.clear();
    shape.nodes.for_each([&](NodeId node) {
      if (controller_.availability.up().contains(node)) openings_.push_back({node, never * -1});
    });
    if (std::ssize(openings_) < shape.least_nodes) return std::nullopt;

    for (Seconds start = controller_.now; start <= latest && start != never;) {
      moments_.clear();
      for (Opening& opening : openings_) {
        if (opening.from < start) opening.from = first_opening(entry, opening.node, start, latest);
        moments_.push_back(opening.from);
      }
      const auto last_needed = moments_.begin() + (shape.least_nodes - 1);
      std::ranges::nth_element(moments_, last_needed);
      if (*last_needed > start) {
        start = *last_needed;
        continue;
      }
      Booking booking{{start, start + entry.duration}};
      start = try_booking(entry, booking);
      if (!booking.shares.empty()) return booking;
    }
    return std::nullopt;
  }

  void bring_forward(const Entry& entry, Booking& booking) override {
    book(booking, -1);
    if (auto better = earliest(entry, booking.when.from); better && better->when.from < booking.when.from)
      booking = std::move(*better);
    book(booking, 1);
  }

private:
  /// The first moment at which a node can be of any use to the job for its whole duration.
  struct Opening {
    NodeId node = 0;
    Seconds from;
  };

  Seconds first_opening(const Entry& entry, NodeId node, Seconds start, Seconds latest) const {
    const StepFunction<Seconds, Vacancy>& steps = nodes_[node];
    const NodeGroup& group = controller_.cluster.group_of(node);
    for (std::size_t step = steps.index_at(start); step < steps.size() && steps[step].from < start + entry.duration;
         ++step) {
      if (steps[step].value.cores >= entry.shape->least_room.cores &&
          offer_on(*entry.shape, group, steps[step].value).cpus > 0)
        continue;
      if (step + 1 == steps.size() || steps[step + 1].from > latest) return never;
      start = steps[step + 1].from;
    }
    return start;
  }

  /// Fills in the booking's shares if the job fits. Gives the next start at which anything would be different.
  Seconds try_booking(const Entry& entry, Booking& booking) {
    const Interval when = booking.when;
    Seconds next = controller_.availability.next_change(when.from);
    window_.begin_anew();
    for (const Opening& opening : openings_) {
      if (opening.from > when.from) {
        next = std::min(next, opening.from);
        continue;
      }
      const StepFunction<Seconds, Vacancy>& steps = nodes_[opening.node];
      std::size_t step = steps.index_at(when.from);
      Vacancy vacancy = steps[step].value;
      if (++step < steps.size()) next = std::min(next, steps[step].from);
      for (; step < steps.size() && steps[step].from < when.to; ++step) vacancy.narrow(steps[step].value);
      window_.append(opening.node, vacancy);
    }
    window_.finish(static_cast<NodeId>(nodes_.size()));
    controller_.selector.select(*entry.shape, window_, controller_.usable_nodes(entry, when, usable_), booking.shares);
    return next;
  }

  Controller& controller_;
  std::vector<StepFunction<Seconds, Vacancy>> nodes_;
  std::vector<Opening> openings_;
  std::vector<Seconds> moments_;
  Books window_;
  NodeSet usable_;
};

}  // namespace

std::unique_ptr<Plan> make_node_plan(Controller& controller) { return std::make_unique<NodePlan>(controller); }

}  // namespace twinrack
