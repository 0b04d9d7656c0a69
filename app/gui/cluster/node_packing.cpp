#include "app/gui/cluster/node_packing.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack::gui {
namespace {

constexpr int most_unracked = 150;

int divided_up(int count, int by) { return (count + by - 1) / by; }
int size_of(const NodeBlock& block) { return static_cast<int>(block.nodes.size()); }

/// Cards stand side by side on shelves, which are all the same number of cells wide.
struct Shelf {
  std::vector<int> spans;  ///< The width of each card, in cells.
  int used = 0, rows = 1;
};

struct Packing {
  std::vector<Shelf> shelves;
  QSizeF cell;
  double score = 0;
};

class Packer {
public:
  Packer(const QRectF& area, double em, double gap, int node_count)
      : area_(area), em_(em), gap_(gap), node_count_(node_count) {}

  Packing best(const std::vector<NodeBlock>& blocks) const {
    Packing found;
    const auto most_columns = static_cast<int>(4 * std::sqrt(node_count_)) + 8;
    for (int columns = 1; columns <= most_columns; columns += 1 + columns / 50) {
      for (int rows = 1; rows <= columns; rows += 1 + rows / 6) {
        Packing packing = packed(blocks, columns, rows);
        if (packing.score > found.score) found = std::move(packing);
      }
    }
    return found;
  }

  void place(std::vector<NodeBlock>& blocks, const Packing& packing) const {
    auto block = blocks.begin();
    double top = area_.top();
    for (const Shelf& shelf : packing.shelves) {
      const double height = shelf.rows * packing.cell.height() + frame_height() - gap_;
      double left = area_.left();
      for (const int span : shelf.spans) {
        const double width = (area_.width() + gap_) * span / shelf.used;
        fill_card(*block++, QRectF(QRectF(left, top, width - gap_, height).toRect()), span, shelf.rows, packing.cell);
        left += width;
      }
      top += height + gap_;
    }
  }

private:
  double padding() const { return 0.5 * em_; }
  double header_height() const { return 2 * em_; }
  /// What a shelf takes beyond its cells, with a few pixels so that a single row of tiny cells can still be seen.
  double frame_height() const { return header_height() + padding() + gap_ + 0.3 * em_; }

  /// Each card is `rows` cells high, or higher if it would otherwise be wider than the shelf.
  Packing packed(const std::vector<NodeBlock>& blocks, int columns, int rows) const {
    Packing packing;
    const double cell_width = area_.width() / columns;
    const auto header_span = static_cast<int>(std::ceil(9 * em_ / cell_width));
    for (const NodeBlock& block : blocks) {
      const int span = std::min(columns, std::max(header_span, divided_up(size_of(block), rows)));
      if (packing.shelves.empty() || packing.shelves.back().used + span > columns) packing.shelves.emplace_back();
      Shelf& shelf = packing.shelves.back();
      shelf.spans.push_back(span);
      shelf.used += span;
      shelf.rows = std::max(shelf.rows, divided_up(size_of(block), span));
    }
    double all_rows = 0;
    for (const Shelf& shelf : packing.shelves) all_rows += shelf.rows;
    const double frames = static_cast<double>(packing.shelves.size()) * frame_height() - gap_;
    packing.cell = {cell_width, (area_.height() - frames) / all_rows};
    // A node with a name and a grid of cores is best wide, and a small one square.
    const double aspect = node_count_ <= most_unracked ? 2 : 1;
    packing.score = std::min(cell_width / aspect, packing.cell.height());
    return packing;
  }

  void fill_card(NodeBlock& block, const QRectF& card, int span, int shelf_rows, QSizeF usual_cell) const {
    block.card = card;
    block.header = {card.left() + 1.5 * padding(), card.top(), card.width() - 3 * padding(), header_height()};
    Grid& grid = block.grid;
    grid.area = card.adjusted(padding(), header_height(), -padding(), -padding());
    // The columns that give the largest cells in the room that the card ended up with.
    const auto size_with = [&](int columns) {
      const int rows = divided_up(size_of(block), columns);
      return std::min(grid.area.width() / columns / usual_cell.width(),
                      grid.area.height() / rows / usual_cell.height());
    };
    grid.columns = std::min(span, size_of(block));
    for (int rows = 1; rows <= shelf_rows; ++rows) {
      const int columns = divided_up(size_of(block), rows);
      if (size_with(columns) >= size_with(grid.columns)) grid.columns = columns;
    }
    grid.rows = divided_up(size_of(block), grid.columns);
    grid.in_racks = node_count_ > most_unracked;
    const QSizeF largest = (usual_cell * 2.5).expandedTo(QSizeF(4 * em_, 3 * em_));
    const QSizeF cell = grid.cell_size().boundedTo(largest);
    grid.area.setSize({cell.width() * grid.columns, cell.height() * grid.rows});
  }

  QRectF area_;
  double em_, gap_;
  int node_count_;
};

}  // namespace

std::vector<NodeBlock> pack_nodes(const Cluster& cluster, const QRectF& area, double em, double gap) {
  std::vector<NodeBlock> by_group(cluster.groups.size());
  std::vector<NodeBlock> together(1);
  for (NodeId node = 0; node < std::ssize(cluster.nodes); ++node) {
    const int group = cluster.nodes[node].group;
    by_group[group].group = group;
    by_group[group].nodes.push_back(node);
    together[0].nodes.push_back(node);
  }
  std::erase_if(by_group, [](const NodeBlock& block) { return block.nodes.empty(); });
  if (by_group.empty()) return {};

  constexpr std::size_t most_cards = 100;
  const Packer packer(area, em, gap, size_of(together[0]));
  const Packing plain = packer.best(together);
  const Packing grouped = by_group.size() <= most_cards ? packer.best(by_group) : Packing{};
  // Naming the groups is worth nodes of half the size, but no smaller.
  const bool groups_fit = grouped.score > plain.score / 2;
  std::vector<NodeBlock> blocks = std::move(groups_fit ? by_group : together);
  packer.place(blocks, groups_fit ? grouped : plain);
  return blocks;
}

}  // namespace twinrack::gui
