#pragma once

#include <span>
#include <vector>

#include "app/gui/core/run_data.hpp"

namespace twinrack::gui {

/// Where each job lies within the rows of its nodes. A job keeps its place for as long as it runs. The places are not
/// core numbers, which a run does not record.
class Lanes {
public:
  /// The same part of the rows of `node_count` neighbouring nodes.
  struct Piece {
    AttemptId attempt = no_attempt;
    NodeId first_node = 0;
    int node_count = 1;
    float top = 0, bottom = 1;
  };

  explicit Lanes(SharedRun data);

  const SharedRun& run() const { return run_; }
  std::span<const Piece> pieces_of(AttemptId id) const {
    return std::span(pieces_).subspan(extents_[id].first, extents_[id].second);
  }

private:
  SharedRun run_;
  std::vector<Piece> pieces_;
  std::vector<std::pair<int, int>> extents_;  ///< By attempt: its first piece, and how many.
};

}  // namespace twinrack::gui
