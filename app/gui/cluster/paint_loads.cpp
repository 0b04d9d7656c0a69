#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "app/gui/cluster/picture.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

/// Words, and a bar after them.
void paint_meter(Canvas& canvas, const QRectF& line, const std::string& words, double words_width, double load) {
  const double em = canvas.em;
  canvas.label({line.topLeft(), QSizeF(std::min(words_width, line.width()), line.height())}, words, TextStyle::Small,
               canvas.theme.muted);
  QRectF bar(line.left() + words_width, line.center().y() - 0.25 * em, line.width() - words_width, 0.5 * em);
  if (bar.width() < em) return;
  canvas.fillRect(bar.toRect(), canvas.theme.empty);
  if (load <= 0) return;
  bar.setWidth(std::max(2.0, bar.width() * std::min(1.0, load)));
  canvas.fillRect(bar.toRect(), load > 0.95 ? canvas.theme.down : canvas.theme.traffic);
}

QRectF second_line(const QRectF& card, double em) {
  return {card.left() + 0.7 * em, card.top() + 1.8 * em, card.width() - 1.4 * em, 1.5 * em};
}

/// Dashes that run along a wire, the wider the more it carries.
void paint_stream(Canvas& canvas, const Picture& picture, const QPolygonF& wire, double load) {
  if (load <= 0) return;
  QPen pen(canvas.theme.traffic, std::lerp(0.2, 0.45, std::sqrt(std::min(1.0, load))) * canvas.em, Qt::CustomDashLine,
           Qt::FlatCap);
  pen.setDashPattern({1.5, 1});
  pen.setDashOffset(-std::fmod(picture.stream_phase * 6, 2.5) + 2.5);
  canvas.setPen(pen);
  canvas.drawPolyline(wire);
}

void paint_fabric_load(Canvas& canvas, const Picture& picture) {
  const Cluster& cluster = picture.cluster();
  double busiest = 0;
  for (const NodeBlock& block : picture.layout.blocks) {
    double sum = 0;
    for (const NodeId node : block.nodes) {
      if (picture.frame.nodes[node].traffic == 0 || !cluster.group_of(node).on_fabric) continue;
      const double load = picture.frame.nodes[node].traffic / cluster.network().bandwidth.value;
      sum += load;
      busiest = std::max(busiest, load);
    }
    paint_stream(canvas, picture, block.wire, sum / static_cast<double>(block.nodes.size()));
  }
  paint_meter(canvas, second_line(picture.layout.fabric, canvas.em),
              fmt::format("busiest link {:.0f}%", 100 * std::min(1.0, busiest)), 8.8 * canvas.em, busiest);
}

void paint_storage_load(Canvas& canvas, const Picture& picture) {
  const ClusterLayout& layout = picture.layout;
  const Storage& storage = picture.cluster().file_server();
  const double read = std::min(1.0, picture.frame.read / storage.read_bandwidth);
  const double written = std::min(1.0, picture.frame.written / storage.write_bandwidth);
  QRectF half = second_line(layout.storage, canvas.em);
  half.setWidth((half.width() - 0.6 * canvas.em) / 2);
  paint_meter(canvas, half, fmt::format("read {:.0f}%", 100 * read), 5.2 * canvas.em, read);
  paint_meter(canvas, half.translated(half.width() + 0.6 * canvas.em, 0), fmt::format("write {:.0f}%", 100 * written),
              5.4 * canvas.em, written);
  if (layout.fabric.isNull()) return;
  const double middle = layout.fabric.center().y();
  paint_stream(canvas, picture, QList{QPointF(layout.storage.right(), middle), QPointF(layout.fabric.left(), middle)},
               std::max(read, written));
}

void paint_login_load(Canvas& canvas, const Picture& picture) {
  const ClusterLayout& layout = picture.layout;
  const std::vector<LoginLoad>& loads = picture.frame.logins;
  for (int row = 0; row < layout.login_rows; ++row) {
    const LoginNode& login = picture.cluster().login_at(row);
    const QRectF line = layout.login_row(row);
    const double load = loads[row].busy_cores / login.cores;
    if (row + 1 == layout.login_rows && row + 1 < std::ssize(loads)) {
      canvas.label(line, fmt::format("and {} more", loads.size() - row), TextStyle::Small, canvas.theme.muted);
    } else if (loads[row].programs == 0) {
      canvas.label(line, login.name + "$", TextStyle::Small, canvas.theme.muted);
    } else {
      const std::string words = loads.size() > 1 ? login.name : fmt::format("{:.0f}% busy", 100 * std::min(1.0, load));
      paint_meter(canvas, line, words, loads.size() > 1 ? line.width() - 2 * canvas.em : 5.3 * canvas.em, load);
    }
  }
}

}  // namespace

void paint_loads(Canvas& canvas, const Picture& picture) {
  paint_login_load(canvas, picture);
  const ClusterLayout& layout = picture.layout;
  if (!picture.playback.run().history.stints.empty()) {
    if (!layout.fabric.isNull()) paint_fabric_load(canvas, picture);
    if (!layout.storage.isNull()) paint_storage_load(canvas, picture);
    return;
  }
  for (const QRectF& card : {layout.fabric, layout.storage})
    canvas.label(second_line(card, canvas.em), "load not known", TextStyle::Small, canvas.theme.muted);
}

}  // namespace twinrack::gui
