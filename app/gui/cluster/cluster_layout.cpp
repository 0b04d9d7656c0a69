#include "app/gui/cluster/cluster_layout.hpp"

#include <algorithm>
#include <cmath>

#include "app/gui/cluster/node_packing.hpp"

namespace twinrack::gui {
namespace {

/// Each cuts a strip off `rect` and returns it, leaving `gap` between the two.
QRectF cut_left(QRectF& rect, double width, double gap) {
  const QRectF strip(rect.left(), rect.top(), std::round(width), rect.height());
  rect.setLeft(strip.right() + std::round(gap));
  return strip;
}

QRectF cut_top(QRectF& rect, double height, double gap) {
  const QRectF strip(rect.left(), rect.top(), rect.width(), std::round(height));
  rect.setTop(strip.bottom() + std::round(gap));
  return strip;
}

QRectF cut_bottom(QRectF& rect, double height, double gap) {
  const QRectF strip(rect.left(), rect.bottom() - std::round(height), rect.width(), std::round(height));
  rect.setBottom(strip.top() - std::round(gap));
  return strip;
}

/// The grid of exactly `count` cells whose cells are nearest to square.
Grid squarest_grid(const QRectF& area, int count) {
  Grid best{area, std::max(1, count), 1};
  const auto side = [](const Grid& grid) { return std::min(grid.cell_size().width(), grid.cell_size().height()); };
  for (int rows = 2; rows <= count && rows <= area.height() / 4; ++rows) {
    const Grid grid{area, count / rows, rows};
    if (count % rows == 0 && side(grid) > side(best) && side(grid) >= 4) best = grid;
  }
  return best;
}

double scale_to_fill(const QRectF& room, const Grid& grid) {
  return std::min(room.width() / grid.cell_size().width(), room.height() / grid.cell_size().height());
}

/// Straight down if the card stands on the fabric, or else along the gutter to the `trunk` at the right.
QPolygonF wire_from(const QRectF& card, const QRectF& fabric, double trunk, double em, double gap) {
  const QPointF port(card.right() - 2 * em, card.bottom());
  if (port.y() > fabric.top() - 2 * gap && port.x() > fabric.left() + em) return QList{port, {port.x(), fabric.top()}};
  const double gutter = port.y() + gap / 2;
  return QList{port, {port.x(), gutter}, {trunk, gutter}, {trunk, fabric.top()}};
}

}  // namespace

QRectF Grid::cells(int column, int row, int across, int down) const {
  const auto corner = [&](int x, int y) {
    return QPointF(std::round(area.left() + area.width() * x / columns),
                   std::round(area.top() + area.height() * y / rows));
  };
  return {corner(column, row), corner(column + across, row + down)};
}

QPoint Grid::place_of(int index) const {
  if (!in_racks) return {index % columns, index / columns};
  const int top = index / (rack_height * columns) * rack_height;
  const int height = std::min(rack_height, rows - top);
  const int in_band = index - top * columns;
  return {in_band / height, top + in_band % height};
}

int Grid::index_at(QPoint place) const {
  if (!in_racks) return place.y() * columns + place.x();
  const int top = place.y() / rack_height * rack_height;
  return top * columns + place.x() * std::min(rack_height, rows - top) + place.y() - top;
}

QRect Grid::places_in(const QRectF& window) const {
  const QRectF seen = area.intersected(window);
  if (seen.isEmpty()) return {};
  const QSizeF size = cell_size();
  const QRectF places((seen.left() - area.left()) / size.width(), (seen.top() - area.top()) / size.height(),
                      seen.width() / size.width(), seen.height() / size.height());
  return places.toAlignedRect().intersected({0, 0, columns, rows});
}

std::optional<QPoint> Grid::cell_at(QPointF point) const {
  if (!area.contains(point)) return std::nullopt;
  return QPoint(std::min(columns - 1, static_cast<int>((point.x() - area.left()) / cell_size().width())),
                std::min(rows - 1, static_cast<int>((point.y() - area.top()) / cell_size().height())));
}

NodeFace node_face(const QRectF& cell, const NodeGroup& group, bool shows_memory, double em) {
  NodeFace face;
  const bool roomy = cell.width() >= 4 * em && cell.height() >= 2.6 * em;
  const double margin = roomy ? std::round(0.2 * em) : 1;
  face.box = cell.adjusted(margin, margin, -margin, -margin);
  QRectF rest = face.box;
  if (roomy) {
    const double padding = std::round(0.3 * em);
    rest.adjust(padding, 2, -padding, -padding);
    face.title = cut_top(rest, 1.3 * em, 0);
  }
  const double height = rest.height();
  const double space = roomy ? 0.15 * em : 1;
  if (group.gpu_count() > 0) {
    face.gpus = {cut_bottom(rest, std::clamp(0.27 * height, 2.0, 3 * em), space), group.gpu_count(), 1};
  }
  if (shows_memory) face.memory = cut_bottom(rest, std::clamp(0.12 * height, 2.0, em), space);
  face.cores = roomy ? squarest_grid(rest, group.cores) : Grid{rest, group.cores, 1};
  return face;
}

ClusterLayout::ClusterLayout(const Cluster& cluster, int owner_count, QSizeF size, double text_height)
    : em(text_height),
      login_rows(std::min(1 + static_cast<int>(cluster.other_logins.size()), most_logins)),
      gap(std::round(0.7 * em)) {
  QRectF area = QRectF({}, size).adjusted(gap, gap, -gap, 0);
  key = cut_bottom(area, 2.3 * em, 0);
  const double roominess = std::clamp((size.width() / em - 80) / 25, 0.0, 1.0);
  place_users(cut_left(area, std::lerp(11.5, 13, roominess) * em, 1.5 * em), owner_count);
  place_queue(cut_left(area, std::lerp(18, 22, roominess) * em, 2 * em));
  lane = (queue.right() + area.left()) / 2;
  place_hardware(cluster, area);
}

void ClusterLayout::place_users(const QRectF& column, int owner_count) {
  users = column;
  login = cut_bottom(users, (2.7 + 1.3 * login_rows) * em, 2.6 * em);
  QRectF list = users.adjusted(gap, heading(users).height() + 1.1 * em, -gap, -gap / 2);
  list.setHeight(std::min(list.height(), 4.6 * em * std::max(1, owner_count)));
  owners = {list, 1, std::max(1, owner_count)};
}

void ClusterLayout::place_queue(const QRectF& column) {
  queue = column;
  queue_list = queue.adjusted(gap, heading(queue).height(), -gap, -gap / 2);
  reasons = {cut_bottom(queue_list, most_reasons * 1.5 * em, 0), 1, most_reasons};
  reasons_heading = cut_bottom(queue_list, 2 * em, 0.3 * em);
  queue_rows = std::max(2, static_cast<int>(queue_list.height() / (1.6 * em)));
}

void ClusterLayout::place_hardware(const Cluster& cluster, QRectF area) {
  if (cluster.fabric || cluster.storage) {
    QRectF strip = cut_bottom(area, 3.6 * em, gap);
    if (cluster.storage) storage = cluster.fabric ? cut_left(strip, (strip.width() - em) / 2, em) : strip;
    if (cluster.fabric) fabric = strip;
  }
  if (cluster.fabric) area.setRight(area.right() - std::round(1.4 * em));
  nodes = area;
  blocks = pack_nodes(cluster, area, em, gap);
  for (NodeBlock& block : blocks) {
    if (cluster.fabric &&
        std::ranges::any_of(block.nodes, [&](NodeId node) { return cluster.group_of(node).on_fabric; }))
      block.wire = wire_from(block.card, fabric, area.right() + gap, em, gap);
    unzoomed_.push_back({block.group, {}, block.card, block.header, block.grid, block.wire});
    closest_ = std::max(closest_, scale_to_fill(nodes, block.grid));
  }
  places_.resize(cluster.nodes.size());
  for (int block = 0; block < std::ssize(blocks); ++block) {
    int index = 0;
    for (const NodeId node : blocks[block].nodes) places_[node] = {block, index++};
  }
}

Camera ClusterLayout::look_through(Camera camera) {
  camera.scale = std::clamp(camera.scale, 1.0, closest_);
  const double furthest = 1 - 1 / camera.scale;
  camera.corner = {std::clamp(camera.corner.x(), 0.0, furthest), std::clamp(camera.corner.y(), 0.0, furthest)};
  camera_ = camera;
  const QPointF origin =
      nodes.topLeft() + QPointF(camera.corner.x() * nodes.width(), camera.corner.y() * nodes.height());
  const auto seen = [&](const QRectF& rect) {
    return QRectF(nodes.topLeft() + (rect.topLeft() - origin) * camera.scale, rect.size() * camera.scale);
  };
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const NodeBlock& home = unzoomed_[i];
    NodeBlock& block = blocks[i];
    block.grid.area = seen(home.grid.area);
    block.card = seen(home.card);
    block.header = seen(home.header);
    block.wire = is_zoomed() ? QPolygonF() : home.wire;
  }
  return camera;
}

Camera ClusterLayout::zoomed(double factor, QPointF point) const {
  const QPointF part((point.x() - nodes.left()) / nodes.width(), (point.y() - nodes.top()) / nodes.height());
  const double scale = std::clamp(camera_.scale * factor, 1.0, closest_);
  return {scale, camera_.corner + part / camera_.scale - part / scale};
}

Camera ClusterLayout::panned(QPointF pixels) const {
  return {camera_.scale,
          camera_.corner - QPointF(pixels.x() / nodes.width(), pixels.y() / nodes.height()) / camera_.scale};
}

Camera ClusterLayout::close_up(NodeId node) const {
  const Grid& grid = unzoomed_[places_[node].block].grid;
  const QSizeF cell = grid.cell_size();
  const QPointF place = grid.place_of(places_[node].index) + QPointF(0.5, 0.5);
  const QPointF centre =
      grid.area.topLeft() - nodes.topLeft() + QPointF(place.x() * cell.width(), place.y() * cell.height());
  const double scale = scale_to_fill(nodes, grid);
  return {scale, QPointF(centre.x() / nodes.width(), centre.y() / nodes.height()) - QPointF(0.5, 0.5) / scale};
}

std::optional<NodeId> ClusterLayout::node_at(QPointF point) const {
  if (!nodes.contains(point)) return std::nullopt;
  for (const NodeBlock& block : blocks) {
    const std::optional<QPoint> cell = block.grid.cell_at(point);
    if (!cell) continue;
    const int index = block.grid.index_at(*cell);
    if (index < std::ssize(block.nodes)) return block.nodes[index];
  }
  return std::nullopt;
}

QRectF ClusterLayout::heading(const QRectF& card) const {
  return {card.left() + gap, card.top(), card.width() - 2 * gap, std::round(2.3 * em)};
}

QRectF ClusterLayout::login_row(int row) const {
  const QRectF words = heading(login).adjusted(1.8 * em, 0, 0, 0);
  return {words.left(), login_icon().y() + (1.3 * row - 0.6) * em, words.width(), 1.2 * em};
}

QRectF ClusterLayout::queue_row(double place, double height) const {
  const double pitch = queue_list.height() / queue_rows;
  return {queue_list.left(), queue_list.top() + place * pitch, queue_list.width(), height * pitch};
}

}  // namespace twinrack::gui
