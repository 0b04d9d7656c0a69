#include <QImage>
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "app/gui/picture.hpp"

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
QRectF paint_core_run(Canvas& canvas, const Grid& grid, int first, int count, double seam, const QColor& colour) {
  QRectF largest, previous;
  while (count > 0) {
    const int row = first % grid.rows;
    const int down = std::min(count, grid.rows - row);
    const int across = down == grid.rows ? count / grid.rows : 1;
    const QRectF part = seamed(grid.cells(first / grid.rows, row, across, down), seam);
    canvas.fillRect(part, colour);
    const double top = std::max(part.top(), previous.top());
    const double bottom = std::min(part.bottom(), previous.bottom());
    if (bottom > top) canvas.fillRect(QRectF(QPointF(previous.right(), top), QPointF(part.left(), bottom)), colour);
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
    paint_health(canvas_, face_.box, status_);
  }

private:
  QColor colour_of(const Holding& holding) const {
    return picture_.colour(canvas_.theme, holding.attempt, holding.owner);
  }
  const Share& share_of(const Holding& holding) const { return picture_.playback.run().history.shares[holding.share]; }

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
    int next = 0;
    for (const Holding& holding : holdings_) {
      const int cores = std::min(holding.cores, group_.cores - next);
      const QColor colour = colour_of(holding);
      const QRectF room = paint_core_run(canvas_, grid, next, cores, seam, colour);
      next += cores;
      if (room.width() < 2 * canvas_.em) continue;
      canvas_.label_if_it_fits(room.adjusted(1, 0, -1, 0), to_string(picture_.playback.attempt(holding.attempt).id),
                               TextStyle::Small, ink_on(colour), Qt::AlignHCenter);
    }
    const int step = cores_show && seam > 0 ? 1 : group_.cores - next;
    for (; next < group_.cores; next += step) paint_core_run(canvas_, grid, next, step, seam, free_);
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
      canvas_.fillRect(QRectF(left, bar.top(), x_at(held) - left, bar.height()), colour_of(holding));
    }
  }

  void paint_gpus() {
    const Grid& grid = face_.gpus;
    for (int gpu = 0; gpu < grid.columns; ++gpu) {
      const auto holder = std::ranges::find_if(
          holdings_, [&](const Holding& holding) { return (share_of(holding).gpus >> gpu & 1) != 0; });
      const QColor colour = holder == holdings_.end() ? free_ : colour_of(*holder);
      if (face_.title.isNull()) {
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

void paint_folded(Canvas& canvas, const Picture& picture, const NodeBlock& block) {
  const Grid& grid = block.grid;
  QImage image(grid.columns, grid.rows, QImage::Format_RGB32);
  image.fill(canvas.theme.card);
  auto* pixel = reinterpret_cast<QRgb*>(image.bits());
  for (const NodeId node : block.nodes) *pixel++ = folded_colour(canvas.theme, picture, node);
  const QRectF area = grid.cells(0, 0, grid.columns, grid.rows);
  const double side = std::min(grid.cell_size().width(), grid.cell_size().height());
  // Below a pixel a node, picking the nearest would drop whole nodes.
  if (side < 1) image = image.scaled(area.size().toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  canvas.drawImage(area, image);
  if (side < 5) return;
  for (int column = 1; column < grid.columns; ++column) {
    canvas.fillRect(QRectF(grid.cells(column, 0).left(), area.top(), 1, area.height()), canvas.theme.card);
  }
  for (int row = 1; row < grid.rows; ++row) {
    canvas.fillRect(QRectF(area.left(), grid.cells(0, row).top(), area.width(), 1), canvas.theme.card);
  }
}

}  // namespace

bool is_folded(const NodeBlock& block) {
  constexpr std::size_t most_faces = 3'000;
  return std::min(block.grid.cell_size().width(), block.grid.cell_size().height()) < 11 ||
         block.nodes.size() > most_faces;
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
  for (const NodeBlock& block : picture.layout.blocks) {
    if (is_folded(block)) {
      paint_folded(canvas, picture, block);
    } else {
      for (const NodeId node : block.nodes) NodePainter(canvas, picture, node).paint();
    }
  }
}

}  // namespace twinrack::gui
