#include "model/scheduler/placement/best_fit.hpp"

#include <algorithm>
#include <tuple>

namespace twinrack {
namespace {

void take_from(std::span<Offer> block, Picking& picking) {
  // Beside a node that the job named: upwards from it, then downwards.
  if (const auto named = std::ranges::find_if(block, &Offer::taken); named != block.end()) {
    std::for_each(named, block.end(), [&](Offer& offer) { picking.take(offer); });
    std::for_each(std::make_reverse_iterator(named), block.rend(), [&](Offer& offer) { picking.take(offer); });
    return;
  }
  if (picking.nodes_wanted() <= 1) {
    Offer* tightest = nullptr;
    for (Offer& offer : block) {
      if (picking.suffices({offer.cpus, offer.gpus, 1}) && (tightest == nullptr || offer.size < tightest->size)) {
        tightest = &offer;
      }
    }
    if (tightest != nullptr) picking.take(*tightest);
  }
  for (Offer& offer : block) {
    if (picking.finished()) return;
    picking.take(offer, true);
  }
}

}  // namespace

void BestFit::find_blocks(std::span<Offer> offers, bool contiguous) {
  constexpr std::int64_t before_all = -1;
  blocks_.clear();
  for (std::size_t first = 0, end = 0; first < offers.size(); first = end) {
    Block& block = blocks_.emplace_back();
    block.rank = offers[first].rank;
    do {
      if (offers[end].taken) {
        block.rank = before_all;
      } else {
        block.supply.add(offers[end]);
      }
      ++end;
    } while (end < offers.size() && offers[end].first == offers[end - 1].first + offers[end - 1].count &&
             (contiguous || offers[end].rank == offers[first].rank));
    block.offers = offers.subspan(first, end - first);
  }
}

BestFit::Block* BestFit::smallest_sufficient(const Picking& picking, const std::int64_t* rank) {
  const auto order = [](const Block& block) { return std::tuple(block.rank, block.supply.size, block.offers.data()); };
  Block* best = nullptr;
  for (Block& block : blocks_) {
    if ((rank != nullptr && block.rank != *rank) || !picking.suffices(block.supply)) continue;
    if (best == nullptr || order(block) < order(*best)) best = &block;
  }
  return best;
}

void BestFit::pick(std::span<Offer> offers, bool contiguous, Picking& picking) {
  find_blocks(offers, contiguous);
  if (contiguous) {
    const auto named = std::ranges::count_if(blocks_, [](const Block& block) { return block.rank < 0; });
    const Block* block = smallest_sufficient(picking, nullptr);
    if (block != nullptr && (named == 0 || (named == 1 && block->rank < 0))) take_from(block->offers, picking);
    return;
  }

  const auto used_later = [](const Block& a, const Block& b) {
    return std::tuple(a.rank, b.supply.size, a.offers.data()) > std::tuple(b.rank, a.supply.size, b.offers.data());
  };
  // A job that takes many blocks is rare, so they are only made a heap for such a one.
  constexpr int few = 4;
  for (int taken = 0; !blocks_.empty() && !picking.finished(); ++taken) {
    if (taken == few) std::ranges::make_heap(blocks_, used_later);
    const Block& largest = taken < few ? *std::ranges::max_element(blocks_, used_later) : blocks_.front();
    Block* block =
        largest.supply.size >= picking.cpus_lacking() ? smallest_sufficient(picking, &largest.rank) : nullptr;
    if (block == nullptr) block = &blocks_[&largest - blocks_.data()];
    take_from(block->offers, picking);
    if (picking.finished()) return;
    if (taken >= few && block == &largest) {
      std::ranges::pop_heap(blocks_, used_later);
      blocks_.pop_back();
    } else {
      *block = blocks_.back();
      blocks_.pop_back();
      if (taken >= few) std::ranges::make_heap(blocks_, used_later);
    }
  }
}

}  // namespace twinrack
