#pragma once

#include <QPointF>
#include <QPolygonF>
#include <QRectF>
#include <optional>
#include <vector>

#include "model/cluster/cluster.hpp"

/// Where everything in the cluster view is. Painting and pointing both ask here.
namespace twinrack::gui {

/// Equal cells, numbered along the rows, or rack by rack.
struct Grid {
  /// A rack is only a way to draw 32 neighbouring nodes: platforms do not say where nodes stand.
  static constexpr int rack_width = 4, rack_height = 8;

  QRectF area;
  int columns = 1, rows = 1;
  bool in_racks = false;

  QSizeF cell_size() const { return {area.width() / columns, area.height() / rows}; }
  /// On whole pixels, so that edges are sharp.
  QRectF cells(int column, int row, int across = 1, int down = 1) const;
  QPoint place_of(int index) const;
  int index_at(QPoint place) const;
  QRectF cell(int index) const { return cells(place_of(index).x(), place_of(index).y()); }
  /// The columns and rows that reach into `window`.
  QRect places_in(const QRectF& window) const;
  std::optional<QPoint> cell_at(QPointF point) const;
};

/// A card of nodes.
struct NodeBlock {
  static constexpr int all_groups = -1;

  int group = all_groups;  ///< All share one card if there are too many for a card each.
  std::vector<NodeId> nodes;
  QRectF card, header;
  Grid grid;
  QPolygonF wire;  ///< To the fabric; empty if it has none, or while zoomed in.
};

/// How the nodes are seen: `scale` times their size, from `corner`, a fraction of the whole across and down.
struct Camera {
  double scale = 1;
  QPointF corner;
};

/// The parts of one node's picture. Those that it lacks or has no room for are null.
struct NodeFace {
  QRectF box, title, memory;
  Grid cores;  ///< Filled column by column.
  Grid gpus;
};

NodeFace node_face(const QRectF& cell, const NodeGroup& group, bool shows_memory, double em);

class ClusterLayout {
public:
  static constexpr int most_reasons = 4, most_logins = 4;

  ClusterLayout() = default;
  ClusterLayout(const Cluster& cluster, int owner_count, QSizeF size, double text_height);

  /// Moves the nodes. Gives the nearest camera that shows only nodes, and at least one whole.
  Camera look_through(Camera camera);
  /// The camera that keeps `point` where it is.
  Camera zoomed(double factor, QPointF point) const;
  Camera panned(QPointF pixels) const;
  /// The camera in which the node fills the room.
  Camera close_up(NodeId node) const;
  bool is_zoomed() const { return camera_.scale > 1; }

  QRectF node_cell(NodeId node) const { return blocks[places_[node].block].grid.cell(places_[node].index); }
  std::optional<NodeId> node_at(QPointF point) const;
  /// The line at the top of a card.
  QRectF heading(const QRectF& card) const;
  QRectF queue_row(double place, double height = 1) const;
  /// Jobs go down from their owner to the login node's icon, and from there across to the queue.
  QPointF login_icon() const { return {owners.area.left() + 0.65 * em, login.top() + 2.8 * em}; }
  QRectF login_row(int row) const;
  QPointF owner_icon(int owner) const { return {login_icon().x(), owners.cell(owner).center().y()}; }

  double em = 1;
  QRectF users, login, queue, key, nodes;
  QRectF fabric, storage;  ///< Null if the cluster has none.
  Grid owners, reasons;
  QRectF queue_list, reasons_heading;
  int queue_rows = 1, login_rows = 1;
  double lane = 0;  ///< The x at which backfilled jobs pass the queue.
  double gap = 0;   ///< Between cards.
  std::vector<NodeBlock> blocks;

private:
  struct Place {
    int block = 0, index = 0;
  };

  void place_users(const QRectF& column, int owner_count);
  void place_queue(const QRectF& column);
  void place_hardware(const Cluster& cluster, QRectF area);

  std::vector<Place> places_;
  std::vector<NodeBlock> unzoomed_;  ///< Without their lists of nodes.
  Camera camera_;
  double closest_ = 1;  ///< The largest scale.
};

}  // namespace twinrack::gui
