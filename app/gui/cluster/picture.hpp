#pragma once

#include <QPointF>

#include "app/gui/cluster/cluster_frame.hpp"
#include "app/gui/cluster/cluster_layout.hpp"
#include "app/gui/core/canvas.hpp"

/// Painting the cluster view, from the back to the front.
namespace twinrack::gui {

/// What to paint, and where.
struct Picture {
  const RunData& data;
  const Playback& playback;
  const Owners& owners;
  const ClusterLayout& layout;
  const ClusterFrame& frame;
  AttemptId selected = no_attempt;
  std::optional<NodeId> selected_node;
  double stream_phase = 0;  ///< How far the dashes on busy links have run, in seconds of play.

  const Cluster& cluster() const { return playback.run().cluster; }
  NodeFace face(NodeId node) const {
    return node_face(layout.node_cell(node), cluster().group_of(node), cluster().slurm.memory_is_consumable, layout.em);
  }
  /// Its owner's, faded if another job is selected.
  QColor colour(const Theme& theme, AttemptId job, int owner) const {
    const QColor& own = theme.colour_of(owners, owner);
    return selected == no_attempt || share_a_row(playback, selected, job) ? own : mixed(own, theme.node, 0.72);
  }
  QColor colour(const Theme& theme, AttemptId job) const { return colour(theme, job, owners.slot_of(job)); }
};

/// What does not change with time: cards, headings, wires and the key.
void paint_scenery(Canvas& canvas, const Picture& picture);
void paint_users(Canvas& canvas, const Picture& picture);
void paint_queue(Canvas& canvas, const Picture& picture);
void paint_nodes(Canvas& canvas, const Picture& picture);
/// The load on links, storage and the login node.
void paint_loads(Canvas& canvas, const Picture& picture);
void paint_flights(Canvas& canvas, const Picture& picture);

/// Too small for a face: such a node is one colour, that of its largest job, and paler the more of it is free.
bool is_folded(const ClusterLayout& layout, const NodeBlock& block);
/// Those that are in sight.
std::vector<NodeId> visible_nodes(const ClusterLayout& layout, const NodeBlock& block);
/// What is under the pointer: a job, or else nothing; and in words, any part of the picture.
AttemptId job_at(const Picture& picture, QPointF point);
std::string text_at(const Picture& picture, QPointF point);
/// The rows of the queue that there is room for.
std::span<const QueueRow> visible_rows(const Picture& picture);
QPointF flight_position(const Picture& picture, const Flight& flight);

/// Marks that the key shows too.
QPen wire_pen(const Canvas& canvas);
void paint_gpu(Canvas& canvas, const QRectF& chip, const QColor& colour);
void paint_health(Canvas& canvas, const QRectF& box, NodeStatus status);
void paint_token(Canvas& canvas, QPointF centre, const QColor& colour, std::string_view text, bool backfilled);

}  // namespace twinrack::gui
