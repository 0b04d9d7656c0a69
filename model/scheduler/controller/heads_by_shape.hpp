#pragma once

#include <set>
#include <vector>

#include "model/scheduler/controller/entry.hpp"

namespace twinrack {

/// The heads of the queue's lines by shape, so that a job which fits a gap is found without going through a long
/// queue. Only for priorities that do not change.
class HeadsByShape {
public:
  void insert(const Entry& head) {
    if (head.shape->number >= std::ssize(shapes_)) shapes_.resize(head.shape->number + 1);
    Heads& heads = shapes_[head.shape->number];
    heads.in_order.insert(&*heads.shortest_first.insert(head).first);
  }
  void erase(const Entry& head) {
    Heads& heads = shapes_[head.shape->number];
    heads.in_order.erase(&head);
    heads.shortest_first.erase(head);
  }

  /// The first in the queue past `after` that fits. If a job fits, so must any shorter one of its shape.
  template <class Fits>
  const Entry* first_that_fits(const Entry& after, Fits fits) const {
    const Entry* first = nullptr;
    const auto is_better = [&](const Entry& head) { return first == nullptr || comes_before(head, *first); };
    for (const Heads& heads : shapes_) {
      // Two searches take turns: one ends soon if few fit, and the other if many do.
      auto shortest = heads.shortest_first.begin();
      if (shortest == heads.shortest_first.end() || !fits(*shortest)) continue;
      for (auto next = heads.in_order.upper_bound(&after); next != heads.in_order.end() && is_better(**next); ++next) {
        if (fits(**next)) {
          first = *next;
          break;
        }
        if (comes_before(after, *shortest) && is_better(*shortest)) first = &*shortest;
        if (++shortest == heads.shortest_first.end() || !fits(*shortest)) break;
      }
    }
    return first;
  }

private:
  struct IsShorter {
    bool operator()(const Entry& a, const Entry& b) const {
      return a.duration != b.duration ? a.duration < b.duration : comes_before(a, b);
    }
  };
  struct ComesBefore {
    bool operator()(const Entry* a, const Entry* b) const { return comes_before(*a, *b); }
  };
  struct Heads {
    std::set<Entry, IsShorter> shortest_first;
    std::set<const Entry*, ComesBefore> in_order;
  };

  std::vector<Heads> shapes_;  ///< By Shape::number.
};

}  // namespace twinrack
