#include <QImage>
#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "app/gui/cluster/picture.hpp"

namespace twinrack::gui {
namespace {

/// Leaves a seam at the right and the bottom, where there is room for one.
QRectF seamed(const QRectF& rect, double seam) {
  return rect.adjusted(0, 0, rect.width() > 2 * seam ? -seam : 0, rect.height() > 2 * seam ? -seam : 0);
}

QColor free_colour(const Theme& theme, NodeStatus status) {
  if (status.health == NodeHealth::Down) return mixed(theme.empty, theme.down, 0.22);
  return status.reserved ? mixed(theme.empty, theme.reserved, 0.35) : theme.empty;
}

/// Paints `count` cores from `first` as one shape, and returns the largest rectangle in it.
QRectF paint_core_run(Canvas& canvas, const Grid& grid, int first, int count, double seam, const QColor& colour,
                      bool idle = false) {
  const auto fill = [&](const QRectF& rect) { idle ? canvas.hatch(rect, colour) : canvas.fillRect(rect, colour); };
  QRectF largest, previous;
  while (count > 0) {
    const int row = first % grid.rows;
    const int down = std::min(count, grid.rows - row);
    const int across = down == grid.rows ? count / grid.rows : 1;
    const QRectF part = seamed(grid.cells(first / grid.rows, row, across, down), seam);
    fill(part);
    const double top = std::max(part.top(), previous.top());
    const double bottom = std::min(part.bottom(), previous.bottom());
    if (bottom > top) fill(QRectF(QPointF(previous.right(), top), QPointF(part.left(), bottom)));
    if (part.width() * part.height() > largest.width() * largest.height()) largest = part;
    previous = part;
    first += across * down;
    count -= across * down;
  }
  return largest;
}

class NodePainter {
public:
  NodePainter(Canvas& canvas, const Picture& picture, NodeId node)
      : canvas_(canvas),
        picture_(picture),
        node_(node),
        group_(picture.cluster().group_of(node)),
        face_(picture.face(node)),
        holdings_(picture.frame.holdings(node)),
        status_(picture.frame.nodes[node]),
        free_(free_colour(canvas.theme, status_)) {}

  void paint() {
    if (!face_.title.isNull()) paint_title();
    paint_cores();
    if (!face_.memory.isNull()) paint_memory();
    if (!face_.gpus.area.isNull()) paint_gpus();
    if (!face_.title.isNull() && status_.traffic > 0) paint_link();
    paint_health(canvas_, face_.box, status_);
  }

private:
  QColor colour_of(const Holding& holding) const {
    return picture_.colour(canvas_.theme, holding.attempt, holding.owner);
  }
  const Share& share_of(const Holding& holding) const { return picture_.playback.run().history.shares[holding.share]; }

  ActualUse::Use use_of(const Holding& holding) const {
    return picture_.data.use.at(holding.attempt, picture_.frame.now);
  }

  void paint_link() {
    const double load = std::min(1.0, status_.traffic / picture_.cluster().link_of(node_).value);
    const double height = std::round(std::max(3.0, load * face_.box.height()));
    const double width = std::round(0.25 * canvas_.em);
    canvas_.fillRect(QRectF(face_.box.right() - width, face_.box.bottom() - height, width, height),
                     canvas_.theme.traffic);
  }

  void paint_title() {
    const Theme& theme = canvas_.theme;
    QRectF rest = face_.title;
    const double name_width =
        canvas_.label_if_it_fits(rest, picture_.cluster().nodes[node_].name, TextStyle::SmallStrong, theme.text);
    rest.adjust(name_width + 0.4 * canvas_.em, 0, status_.reserved ? -0.7 * canvas_.em : -1, 0);
    const auto remark = [&](std::string_view text, TextStyle style, const QColor& colour) {
      canvas_.label_if_it_fits(rest, text, style, colour, Qt::AlignRight);
    };
    if (status_.health == NodeHealth::Down) return remark("down", TextStyle::SmallStrong, theme.down);
    if (status_.health == NodeHealth::Drained) {
      return remark(holdings_.empty() ? "drained" : "draining", TextStyle::SmallStrong, theme.drained);
    }
    if (status_.reserved) return remark("reserved", TextStyle::SmallStrong, theme.reserved);
    int held = 0;
    for (const Holding& holding : holdings_) held += holding.cores;
    if (group_.cores > 1) remark(fmt::format("{}/{}", held, group_.cores), TextStyle::Small, theme.muted);
  }

  void paint_cores() {
    const Grid& grid = face_.cores;
    const bool cores_show = std::min(grid.cell_size().width(), grid.cell_size().height()) >= 4;
    const double seam = face_.title.isNull() ? 0 : grid.cell_size().width() >= 12 ? 2 : 1;
    const bool shows_each_core = grid.cell_size().width() >= 3 * canvas_.em &&
                                 grid.cell_size().height() >= 2.6 * canvas_.em && group_.cores > 16;
    int next = 0;
    for (const Holding& holding : holdings_) {
      const int cores = std::min(holding.cores, group_.cores - next);
      const QColor colour = colour_of(holding);
      const int busy = static_cast<int>(std::lround(cores * use_of(holding).cores));
      const QRectF idle = paint_core_run(canvas_, grid, next + busy, cores - busy, seam, colour, true);
      const QRectF solid = paint_core_run(canvas_, grid, next, busy, seam, colour);
      if (shows_each_core) {
        label_cores(holding, next, busy, cores);
      } else {
        label_run(holding, solid, idle);
      }
      next += cores;
    }
    const int step = cores_show && seam > 0 ? 1 : group_.cores - next;
    for (; next < group_.cores; next += step) paint_core_run(canvas_, grid, next, step, seam, free_);
  }

  void label_run(const Holding& holding, const QRectF& solid, const QRectF& idle) {
    if (std::max(solid.width(), idle.width()) < 2 * canvas_.em) return;
    const std::string id = to_string(picture_.playback.attempt(holding.attempt).id);
    const auto label = [&](const QRectF& room, TextStyle style, const QColor& ink) {
      return canvas_.label_if_it_fits(room.adjusted(1, 0, -1, 0), id, style, ink, Qt::AlignHCenter) > 0;
    };
    if (!label(solid, TextStyle::Small, ink_on(colour_of(holding))))
      label(idle, TextStyle::SmallStrong, canvas_.theme.text);
  }

  void label_cores(const Holding& holding, int first, int busy, int cores) {
    const Grid& grid = face_.cores;
    for (int core = first; core < first + cores; ++core) {
      const QRectF cell = grid.cells(core / grid.rows, core % grid.rows);
      canvas_.fillRect(QRectF(cell.right() - 2, cell.top(), 2, cell.height()), canvas_.theme.node);
      canvas_.fillRect(QRectF(cell.left(), cell.bottom() - 2, cell.width(), 2), canvas_.theme.node);
      core < first + busy ? label_run(holding, cell, {}) : label_run(holding, {}, cell);
    }
  }

  void paint_memory() {
    const QRectF bar = face_.memory.adjusted(0, 0, face_.title.isNull() ? 0 : -1, 0);
    canvas_.fillRect(bar, free_);
    const auto x_at = [&](Mebibytes memory) {
      const double part = static_cast<double>(memory.value) / static_cast<double>(group_.memory.value);
      return std::round(bar.left() + bar.width() * std::min(1.0, part));
    };
    Mebibytes held;
    for (const Holding& holding : holdings_) {
      const double left = x_at(held);
      held += share_of(holding).memory;
      const double split = std::round(std::lerp(left, x_at(held), use_of(holding).memory));
      canvas_.fillRect(QRectF(left, bar.top(), split - left, bar.height()), colour_of(holding));
      if (split < x_at(held))
        canvas_.hatch(QRectF(split, bar.top(), x_at(held) - split, bar.height()), colour_of(holding));
    }
  }

  void paint_gpus() {
    const Grid& grid = face_.gpus;
    for (int gpu = 0; gpu < grid.columns; ++gpu) {
      const auto holder = std::ranges::find_if(
          holdings_, [&](const Holding& holding) { return (share_of(holding).gpus >> gpu & 1) != 0; });
      const QColor colour = holder == holdings_.end() ? free_ : colour_of(*holder);
      // Of a job's GPUs on this node, the first are taken to be the busy ones.
      const std::uint64_t own = holder == holdings_.end() ? 0 : share_of(*holder).gpus;
      const int before = std::popcount(own & ((std::uint64_t{1} << gpu) - 1));
      if (own != 0 && before >= std::lround(std::popcount(own) * use_of(*holder).gpus)) {
        canvas_.hatch(seamed(grid.cell(gpu), 2).adjusted(0, 1, 0, 1), colour);
      } else if (face_.title.isNull()) {
        canvas_.fillRect(seamed(grid.cell(gpu), 1), colour);
      } else {
        paint_gpu(canvas_, grid.cell(gpu).adjusted(0, 1, grid.cell_size().width() > 8 ? -2 : 0, 0), colour);
      }
    }
  }

  Canvas& canvas_;
  const Picture& picture_;
  NodeId node_;
  const NodeGroup& group_;
  NodeFace face_;
  std::span<const Holding> holdings_;
  NodeStatus status_;
  QColor free_;
};

QRgb folded_colour(const Theme& theme, const Picture& picture, NodeId node) {
  const NodeStatus status = picture.frame.nodes[node];
  const std::span<const Holding> holdings = picture.frame.holdings(node);
  if (status.health == NodeHealth::Down) return theme.down.rgb();
  if (holdings.empty()) {
    return (status.health == NodeHealth::Drained ? theme.drained
            : status.reserved                    ? theme.reserved
                                                 : theme.empty)
        .rgb();
  }
  int held = 0;
  for (const Holding& holding : holdings) held += holding.cores;
  const Holding& largest = *std::ranges::max_element(holdings, {}, &Holding::cores);
  const QColor colour = picture.colour(theme, largest.attempt, largest.owner);
  const int cores = picture.cluster().group_of(node).cores;
  return (held >= cores ? colour : mixed(theme.empty, colour, 0.25 + 0.75 * held / cores)).rgb();
}

/// Lines between racks, and if there is room between nodes.
void paint_seams(Canvas& canvas, const Grid& grid, const QRect& places, bool between_nodes) {
  const QRectF area = grid.cells(places.x(), places.y(), places.width(), places.height());
  const double side = std::min(grid.cell_size().width(), grid.cell_size().height());
  const double wide = !grid.in_racks || side < 2 ? 0 : side < 4 ? 1 : 3;
  const double thin = between_nodes ? 1 : 0;
  for (int column = places.left() + 1; column <= places.right(); ++column) {
    const double width = std::max(thin, column % Grid::rack_width == 0 ? wide : 0);
    canvas.fillRect(QRectF(grid.cells(column, 0).left() - std::floor(width / 2), area.top(), width, area.height()),
                    canvas.theme.card);
  }
  for (int row = places.top() + 1; row <= places.bottom(); ++row) {
    const double height = std::max(thin, row % Grid::rack_height == 0 ? wide : 0);
    canvas.fillRect(QRectF(area.left(), grid.cells(0, row).top() - std::floor(height / 2), area.width(), height),
                    canvas.theme.card);
  }
}

void paint_folded(Canvas& canvas, const Picture& picture, const NodeBlock& block) {
  const Grid& grid = block.grid;
  const QRect places = grid.places_in(picture.layout.nodes);
  if (places.isEmpty()) return;
  QImage image(places.size(), QImage::Format_RGB32);
  auto* pixel = reinterpret_cast<QRgb*>(image.bits());
  for (int row = places.top(); row <= places.bottom(); ++row) {
    for (int column = places.left(); column <= places.right(); ++column) {
      const int index = grid.index_at({column, row});
      *pixel++ = index < std::ssize(block.nodes) ? folded_colour(canvas.theme, picture, block.nodes[index])
                                                 : canvas.theme.card.rgb();
    }
  }
  const QRectF area = grid.cells(places.x(), places.y(), places.width(), places.height());
  const double side = std::min(grid.cell_size().width(), grid.cell_size().height());
  // Below a pixel a node, picking the nearest would drop whole nodes.
  if (side < 1) image = image.scaled(area.size().toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  canvas.drawImage(area, image);
  paint_seams(canvas, grid, places, side >= 10);
}

}  // namespace

bool is_folded(const ClusterLayout& layout, const NodeBlock& block) {
  constexpr double most_faces = 1'200;
  const QSizeF cell = block.grid.cell_size();
  return std::min(cell.width(), cell.height()) < 11 ||
         cell.width() * cell.height() * most_faces < layout.nodes.width() * layout.nodes.height();
}

std::vector<NodeId> visible_nodes(const ClusterLayout& layout, const NodeBlock& block) {
  std::vector<NodeId> nodes;
  const QRect places = block.grid.places_in(layout.nodes);
  for (int row = places.top(); row <= places.bottom(); ++row) {
    for (int column = places.left(); column <= places.right(); ++column) {
      if (const int index = block.grid.index_at({column, row}); index < std::ssize(block.nodes))
        nodes.push_back(block.nodes[index]);
    }
  }
  return nodes;
}

void paint_gpu(Canvas& canvas, const QRectF& chip, const QColor& colour) {
  const double side = std::min(chip.width(), chip.height());
  canvas.rounded(chip, side / 5, colour);
  if (side < 7) return;
  QColor fan = ink_on(colour);
  fan.setAlphaF(0.55F);
  canvas.setPen(QPen(fan, std::max(1.0, side / 12)));
  canvas.setBrush(Qt::NoBrush);
  canvas.drawEllipse(chip.center(), 0.26 * side, 0.26 * side);
}

void paint_health(Canvas& canvas, const QRectF& box, NodeStatus status) {
  const Theme& theme = canvas.theme;
  const double side = std::min(box.width(), box.height());
  if (status.reserved) {
    const double leg = std::min(canvas.em, 0.7 * side);
    const QPointF flag[] = {box.topRight(), box.topRight() - QPointF(leg, 0), box.topRight() + QPointF(0, leg)};
    canvas.setPen(Qt::NoPen);
    canvas.setBrush(theme.reserved);
    canvas.drawPolygon(flag, 3);
  }
  if (status.health == NodeHealth::Up) return;
  const bool down = status.health == NodeHealth::Down;
  QPen pen(down ? theme.down : theme.drained, std::clamp(side / 8, 1.5, 0.18 * canvas.em));
  if (!down) pen.setDashPattern({1.5, 2});
  canvas.rounded(box, std::min(0.3 * canvas.em, side / 8), Qt::NoBrush, pen);
  if (!down) return;
  const double arm = 0.2 * side;
  canvas.drawLine(box.center() - QPointF(arm, arm), box.center() + QPointF(arm, arm));
  canvas.drawLine(box.center() - QPointF(arm, -arm), box.center() + QPointF(arm, -arm));
}

void paint_nodes(Canvas& canvas, const Picture& picture) {
  const ClusterLayout& layout = picture.layout;
  canvas.setClipRect(layout.nodes.toRect());
  for (const NodeBlock& block : layout.blocks) {
    if (is_folded(layout, block)) {
      paint_folded(canvas, picture, block);
    } else {
      for (const NodeId node : visible_nodes(layout, block)) NodePainter(canvas, picture, node).paint();
    }
  }
  if (picture.selected_node) {
    canvas.rounded(layout.node_cell(*picture.selected_node).adjusted(-1, -1, 1, 1), 0.3 * canvas.em, Qt::NoBrush,
                   QPen(canvas.theme.text, 2));
  }
  canvas.setClipping(false);
}

}  // namespace twinrack::gui
