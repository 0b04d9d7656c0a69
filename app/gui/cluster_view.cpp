#include "app/gui/cluster_view.hpp"

#include <QMouseEvent>
#include <algorithm>

#include "app/gui/descriptions.hpp"

namespace twinrack::gui {
namespace {

AttemptId job_on_node(const Picture& picture, NodeId node, QPointF point) {
  const std::span<const Holding> holdings = picture.frame.holdings(node);
  const NodeFace face = picture.face(node);
  if (face.title.isNull() && holdings.size() == 1) return holdings.front().attempt;
  const std::optional<QPoint> core = face.cores.cell_at(point);
  const std::optional<QPoint> gpu = face.gpus.cell_at(point);
  int cores = 0;
  for (const Holding& holding : holdings) {
    cores += holding.cores;
    if (core && core->x() * face.cores.rows + core->y() < cores) return holding.attempt;
    if (gpu && (picture.playback.run().history.shares[holding.share].gpus >> gpu->x() & 1) != 0) return holding.attempt;
  }
  return no_attempt;
}

AttemptId job_at(const Picture& picture, QPointF point) {
  for (const Flight& flight : picture.frame.flights) {
    if (flight.jobs == 1 && QLineF(flight_position(picture, flight), point).length() < picture.layout.em) {
      return flight.attempt;
    }
  }
  for (const QueueRow& row : visible_rows(picture)) {
    if (row.pending > 0 && picture.layout.queue_row(row.place).contains(point)) return row.attempt;
  }
  const std::optional<NodeId> node = picture.layout.node_at(point);
  return node ? job_on_node(picture, *node, point) : no_attempt;
}

std::string text_at(const Picture& picture, QPointF point) {
  const ClusterLayout& layout = picture.layout;
  const AttemptId job = job_at(picture, point);
  std::string text = job == no_attempt ? "" : describe_job(picture.playback, job, picture.frame.now);
  if (const std::optional<NodeId> node = layout.node_at(point)) {
    return text + (text.empty() ? "" : "\n\n") + describe_node(picture.playback, picture.frame, *node);
  }
  if (!text.empty()) return text;
  if (const auto row = layout.reasons.cell_at(point); row && row->y() < std::ssize(picture.frame.reasons)) {
    // The last line stands for all the reasons that have none of their own.
    const auto end = row->y() + 1 < ClusterLayout::most_reasons ? row->y() + 1 : std::ssize(picture.frame.reasons);
    for (int i = row->y(); i < end; ++i)
      text += (text.empty() ? "" : "\n\n") + describe_reason(picture.frame.reasons[i]);
  }
  if (const auto row = layout.owners.cell_at(point); row && row->y() < std::ssize(picture.owners.labels())) {
    text = describe_owner(picture.owners.labels()[row->y()], picture.frame.loads.at(row->y()));
  }
  for (const NodeBlock& block : layout.blocks) {
    if (block.header.contains(point) && block.group != NodeBlock::all_groups) {
      text = describe_group(picture.cluster(), block.group, std::ssize(block.nodes));
    }
  }
  return text;
}

}  // namespace

ClusterView::ClusterView(ViewState& state) : state_(state) {
  setAccessibleName("Cluster");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  connect(&state, &ViewState::run_changed, this, &ClusterView::forget_layout);
  connect(&state, &ViewState::look_changed, this, &ClusterView::forget_layout);
  connect(&state, &ViewState::time_changed, this, &ClusterView::forget_frame);
  connect(&state, &ViewState::pace_changed, this, &ClusterView::forget_frame);
  connect(&state, &ViewState::selection_changed, this, &ClusterView::forget_frame);
}

void ClusterView::forget_frame() {
  frame_.reset();
  update();
}

void ClusterView::forget_layout() {
  layout_.reset();
  scenery_ = {};
  forget_frame();
}

Picture ClusterView::picture() {
  const Playback& playback = *state_.playback();
  const Owners& owners = state_.owners();
  if (!layout_)
    layout_.emplace(playback.run().cluster, static_cast<int>(owners.labels().size()), size(), state_.theme().em);
  if (!frame_) frame_.emplace(playback, owners, state_.now(), state_.speed().per_second);
  // A selected job that has ended must not leave all the others faded.
  AttemptId selected = state_.selected_job();
  if (selected != no_attempt &&
      !Interval{playback.attempt(selected).submit, playback.attempt(selected).end}.contains(state_.now())) {
    selected = no_attempt;
  }
  return {playback, owners, *layout_, *frame_, selected};
}

QString ClusterView::hover_text() { return pointer_ ? to_qt(text_at(picture(), *pointer_)) : QString(); }

void ClusterView::paint_scenery_once() {
  if (!scenery_.isNull() && scenery_.devicePixelRatio() == devicePixelRatio()) return;
  scenery_ = QPixmap(size() * devicePixelRatio());
  scenery_.setDevicePixelRatio(devicePixelRatio());
  scenery_.fill(state_.theme().page);
  Canvas canvas(&scenery_, state_.theme(), text_cache_);
  paint_scenery(canvas, picture());
}

void ClusterView::paintEvent(QPaintEvent* /*event*/) {
  if (state_.playback() == nullptr) return;
  paint_scenery_once();
  const Picture shown = picture();
  Canvas canvas(this, state_.theme(), text_cache_);
  canvas.drawPixmap(0, 0, scenery_);
  paint_users(canvas, shown);
  paint_queue(canvas, shown);
  paint_nodes(canvas, shown);
  paint_flights(canvas, shown);
  paint_hover_note(canvas);
  // A screen reader would drown in sixty changes a second.
  if (!state_.playing()) setAccessibleDescription(to_qt(describe_cluster(shown.playback, shown.frame)));
}

// Painted here because a QToolTip would neither follow the clock nor keep users' text from being read as HTML.
void ClusterView::paint_hover_note(Canvas& canvas) {
  const QString text = hover_text();
  if (text.isEmpty()) return;
  const Theme& theme = state_.theme();
  const double em = canvas.em;
  struct Line {
    QString text;
    QFont font;
    double height = 0;
  };
  std::vector<Line> lines;
  QRectF note;
  const int flags = Qt::TextWordWrap;
  for (const QString& line : text.split('\n')) {
    const bool is_title = lines.empty() || lines.back().text.isEmpty();
    canvas.setFont(theme.font(is_title ? TextStyle::Strong : TextStyle::Body));
    const QSizeF size = canvas.boundingRect(QRectF(0, 0, 36 * em, height()), flags, line).size();
    lines.push_back({line, canvas.font(), line.isEmpty() ? 0.6 * em : size.height() + 0.2 * em});
    note.setSize({std::max(note.width(), size.width() + 1), note.height() + lines.back().height});
  }
  const QMarginsF padding = QMarginsF(0.8, 0.6, 0.8, 0.4) * em;
  note += padding;
  note.moveTopLeft(*pointer_ + QPointF(1.2 * em, 1.2 * em));
  if (note.right() > width()) note.moveRight(std::max(note.width(), pointer_->x() - em));
  if (note.bottom() > height()) note.moveBottom(std::max(note.height(), pointer_->y() - em));
  canvas.rounded(note.translated(0, 0.2 * em), 0.5 * em, QColor(0, 0, 0, 50));
  canvas.rounded(note, 0.4 * em, theme.card, QPen(theme.wire));
  canvas.setPen(theme.text);
  note -= padding;
  for (const Line& line : lines) {
    canvas.setFont(line.font);
    canvas.drawText(note, flags, line.text);
    note.setTop(note.top() + line.height);
  }
}

void ClusterView::resizeEvent(QResizeEvent* /*event*/) { forget_layout(); }

void ClusterView::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->position();
  update();
}

void ClusterView::mousePressEvent(QMouseEvent* event) {
  if (state_.playback() == nullptr) return;
  const AttemptId job = job_at(picture(), event->position());
  state_.select_job(job == state_.selected_job() ? no_attempt : job);
}

void ClusterView::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

}  // namespace twinrack::gui
