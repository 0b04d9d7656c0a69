#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "app/gui/cluster/picture.hpp"
#include "app/gui/core/descriptions.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

void paint_wire(Canvas& canvas, std::initializer_list<QPointF> points) {
  canvas.setPen(wire_pen(canvas));
  canvas.drawPolyline(points.begin(), static_cast<int>(points.size()));
}

/// Level or upright.
void paint_arrow(Canvas& canvas, QPointF from, QPointF to) {
  const QPointF along = (to - from) * (0.35 * canvas.em / (to - from).manhattanLength());
  const QPointF tip = to - along / 2;
  paint_wire(canvas, {from, tip});
  paint_wire(canvas, {tip - along + along.transposed(), tip, tip - along - along.transposed()});
}

void paint_login(Canvas& canvas, const ClusterLayout& layout) {
  const double em = canvas.em;
  const QPointF icon = layout.login_icon();
  const QRectF screen(icon - QPointF(0.75 * em, 0.6 * em), QSizeF(1.5 * em, 1.2 * em));
  canvas.rounded(screen, 0.2 * em, canvas.theme.muted);
  canvas.label(screen, "$", TextStyle::SmallStrong, canvas.theme.card, Qt::AlignHCenter);
  const QRectF words = layout.heading(layout.login).adjusted(1.8 * em, 0, 0, 0);
  canvas.caption(words, layout.login_rows > 1 ? "Login nodes" : "Login node", "");
}

void paint_front_end(Canvas& canvas, const Picture& picture) {
  const ClusterLayout& layout = picture.layout;
  const Theme& theme = canvas.theme;
  const double em = canvas.em;
  const QPointF icon = layout.login_icon();
  const QPointF ssh(icon.x(), layout.users.bottom());
  paint_arrow(canvas, ssh, {ssh.x(), layout.login.top()});
  canvas.label({ssh + QPointF(1.15 * em, 0), layout.login.topRight()}, "ssh", TextStyle::Small, theme.muted);
  paint_arrow(canvas, {layout.login.right(), icon.y()}, {layout.queue.left(), icon.y()});
  const double exit = layout.queue_row(0).center().y();
  paint_arrow(canvas, {layout.queue.right(), exit}, {2 * layout.lane - layout.queue.right(), exit});

  for (const QRectF& card : {layout.users, layout.login, layout.queue}) canvas.card(card);
  constexpr std::array titles{"Accounts", "Users", "Partitions", "Cores used"};
  canvas.caption(layout.heading(layout.users), titles.at(static_cast<std::size_t>(picture.owners.by())), "");
  paint_login(canvas, layout);
  canvas.fillRect(QRectF(layout.reasons_heading.topLeft(), QSizeF(layout.reasons_heading.width(), 1)), theme.line);
  canvas.label(layout.reasons_heading, "Why they wait", TextStyle::SmallStrong, theme.text);
}

void paint_device(Canvas& canvas, const QRectF& card, std::string_view name, const std::string& figures) {
  canvas.card(card);
  canvas.caption(
      {card.left() + 0.7 * canvas.em, card.top() + 0.2 * canvas.em, card.width() - 1.4 * canvas.em, 1.7 * canvas.em},
      name, figures);
}

void paint_devices(Canvas& canvas, const Picture& picture) {
  const ClusterLayout& layout = picture.layout;
  const Cluster& cluster = picture.cluster();
  canvas.setPen(wire_pen(canvas));
  for (const NodeBlock& block : layout.blocks) canvas.drawPolyline(block.wire);
  const double middle = layout.fabric.center().y();
  if (cluster.fabric && cluster.storage)
    paint_wire(canvas, {{layout.storage.right(), middle}, {layout.fabric.left(), middle}});
  if (const auto& fabric = cluster.fabric) {
    paint_device(
        canvas, layout.fabric, fabric->name,
        fmt::format("fabric, {:g} Gb/s, {:g} µs", fabric->bandwidth.value * 8 / 1e9, fabric->latency.value * 1e6));
  }
  if (const auto& storage = cluster.storage)
    paint_device(canvas, layout.storage, storage->name,
                 "shared storage, " + format_amount(storage->capacity.value, "B"));
}

void paint_block(Canvas& canvas, const Picture& picture, const NodeBlock& block) {
  const Cluster& cluster = picture.cluster();
  const std::string nodes = counted(std::ssize(block.nodes), "node");
  canvas.card(block.card);
  if (block.group == NodeBlock::all_groups) {
    canvas.caption(block.header, cluster.name, fmt::format("{}, of {} kinds", nodes, cluster.groups.size()));
  } else {
    const NodeGroup& group = cluster.groups[block.group];
    canvas.caption(
        block.header, group.name,
        fmt::format("{}, {}{}", nodes, block.nodes.size() > 1 ? "each " : "", hardware_text(cluster, group)));
  }
  if (is_folded(picture.layout, block)) return;
  for (const NodeId node : visible_nodes(picture.layout, block)) {
    const NodeFace face = picture.face(node);
    if (!face.title.isNull()) canvas.rounded(face.box, 0.3 * canvas.em, canvas.theme.node, QPen(canvas.theme.line));
  }
}

/// Lists only what this run can show.
void paint_key(Canvas& canvas, const Picture& picture) {
  const Theme& theme = canvas.theme;
  const double em = canvas.em;
  const History& history = picture.playback.run().history;
  const auto folds = [&](const NodeBlock& block) { return is_folded(picture.layout, block); };
  const bool any_folded = std::ranges::any_of(picture.layout.blocks, folds);
  const bool all_folded = std::ranges::all_of(picture.layout.blocks, folds);
  const ActualUse& use = picture.data.use;
  const QColor& held = theme.owners[0];
  QRectF rest = picture.layout.key.adjusted(0.3 * em, 0, 0, 0);
  const auto entry = [&](std::string_view text, double width, const std::function<void(QRectF)>& paint_sample) {
    if ((width + 0.4) * em + canvas.width_of(text, TextStyle::Small) > rest.width()) return;
    paint_sample(QRectF(rest.left(), rest.center().y() - 0.5 * em, width * em, em).toRect());
    rest.setLeft(rest.left() + (width + 0.4) * em);
    rest.setLeft(rest.left() + canvas.label(rest, text, TextStyle::Small, theme.muted) + em);
  };
  const auto swatch = [&](std::string_view text, const QColor& colour) {
    entry(text, 1, [&](const QRectF& sample) { canvas.fillRect(sample, colour); });
  };
  const auto status = [&](std::string_view text, const QColor& folded, NodeStatus shown) {
    entry(text, any_folded && !all_folded ? 2.6 : 1.3, [&](const QRectF& sample) {
      if (any_folded) canvas.fillRect(QRectF(sample.topRight() - QPointF(em, 0), sample.bottomRight()), folded);
      if (all_folded) return;
      const QRectF box(sample.topLeft(), QSizeF(1.3 * em, em));
      canvas.fillRect(box, theme.empty);
      paint_health(canvas, box, shown);
    });
  };
  const auto has_outage = [&](NodeHealth health) {
    return std::ranges::find(history.outages, health, &Outage::health) != history.outages.end();
  };

  if (picture.layout.is_zoomed())
    rest.setRight(rest.right() - em -
                  canvas.label(rest, "F shows all nodes", TextStyle::SmallStrong, theme.accent, Qt::AlignRight));
  swatch(all_folded ? "allocated node" : use.is_known() ? "in use" : "allocated cores", held);
  if (!all_folded && use.is_known())
    entry("allocated but idle", 1, [&](const QRectF& sample) { canvas.hatch(sample, held); });
  if (any_folded) swatch("partly", mixed(theme.empty, held, 0.5));
  swatch("free", theme.empty);
  if (!all_folded && picture.cluster().slurm.memory_is_consumable) {
    entry("memory", 2.2, [&](const QRectF& sample) {
      const QRectF bar(sample.adjusted(0, 0.3 * em, 0, -0.3 * em).toRect());
      canvas.fillRect(bar, theme.empty);
      canvas.fillRect(bar.adjusted(0, 0, -em, 0), held);
    });
  }
  if (!all_folded && picture.playback.capacity().gpus > 0) {
    entry("GPU", 1.5, [&](const QRectF& sample) { paint_gpu(canvas, sample, held); });
  }
  if (has_outage(NodeHealth::Drained)) status("drained", theme.drained, {.health = NodeHealth::Drained});
  if (has_outage(NodeHealth::Down)) status("down", theme.down, {.health = NodeHealth::Down});
  if (!history.reservations.empty()) status("reserved", theme.reserved, {.reserved = true});
  if (!all_folded && (use.uses_network() || use.uses_storage()))
    entry("link load", 0.3, [&](const QRectF& sample) { canvas.fillRect(sample, theme.traffic); });
  if (theme.look.reduced_motion) return;
  if (picture.data.has_backfill)
    entry("backfill overtakes", 1.8,
          [&](const QRectF& sample) { paint_token(canvas, sample.center(), held, "", true); });
  entry("job on its way", 1.2, [&](const QRectF& sample) { paint_token(canvas, sample.center(), held, "", false); });
}

}  // namespace

QPen wire_pen(const Canvas& canvas) {
  return {canvas.theme.wire, std::max(1.5, 0.14 * canvas.em), Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

void paint_scenery(Canvas& canvas, const Picture& picture) {
  paint_front_end(canvas, picture);
  paint_devices(canvas, picture);
  canvas.setClipRect(picture.layout.nodes.toRect());
  for (const NodeBlock& block : picture.layout.blocks) paint_block(canvas, picture, block);
  canvas.setClipping(false);
  if (picture.layout.is_zoomed())
    canvas.rounded(picture.layout.nodes.adjusted(-1, -1, 1, 1), 0, Qt::NoBrush, QPen(canvas.theme.wire));
  paint_key(canvas, picture);
}

}  // namespace twinrack::gui
