#include "app/gui/studies/drawing_view.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace twinrack::gui {
namespace {

using report::Drawing;
using report::Ink;

QColor themed(Ink ink, const Theme& theme) {
  switch (ink) {
    case Ink::Text: return theme.text;
    case Ink::Muted: return theme.muted;
    case Ink::Faint: return theme.wire;
    case Ink::Grid: return theme.empty;
    case Ink::Blue: return theme.owners.front();
    default: return {colour_of(ink)};
  }
}

QPolygonF polygon_of(const Drawing::Shape& shape) {
  QPolygonF polygon;
  for (const auto& [x, y] : shape.points) polygon << QPointF(x, y);
  return polygon;
}

void paint_shape(QPainter& painter, const Drawing::Shape& shape, const QColor& colour) {
  using enum Drawing::Kind;
  const QPolygonF points = polygon_of(shape);
  const bool is_filled = shape.kind == Area || shape.kind == Dot;
  painter.setBrush(colour);
  painter.setPen(is_filled ? QPen(Qt::NoPen)
                           : QPen(colour, shape.size, shape.kind == DashedLine ? Qt::DashLine : Qt::SolidLine));
  if (shape.kind == Area) return painter.drawPolygon(points);
  if (shape.kind == Dot) return painter.drawEllipse(points.front(), shape.size, shape.size);
  if (shape.kind == Line || shape.kind == DashedLine) return painter.drawPolyline(points);
  QFont font;
  font.setPixelSize(static_cast<int>(report::text_height));
  font.setBold(shape.kind == BoldText);
  painter.setFont(font);
  const QString text = QString::fromStdString(shape.text).simplified();
  const double before = QFontMetricsF(font).horizontalAdvance(text) * static_cast<int>(shape.anchor) / 2;
  painter.drawText(points.front() - QPointF(before, 0), text);
}

}  // namespace

DrawingView::DrawingView(const ViewState& state, report::Chart chart) : state_(state), chart_(std::move(chart)) {
  setAccessibleName(QString::fromStdString(chart_.title));
  QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  policy.setHeightForWidth(true);
  setSizePolicy(policy);
  connect(&state, &ViewState::look_changed, this, [this] {
    updateGeometry();
    update();
  });
}

double DrawingView::zoom() const { return state_.theme().font(TextStyle::Small).pixelSize() / report::text_height; }

int DrawingView::heightForWidth(int width) const { return qCeil(drawing_for(width).height * zoom()); }

void DrawingView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.scale(zoom(), zoom());
  for (const Drawing::Shape& shape : drawing_for(width()).shapes)
    paint_shape(painter, shape, themed(shape.ink, state_.theme()));
}

QString DrawingView::hint_at(QPointF position) const {
  QString hint;
  for (const Drawing::Shape& shape : drawing_for(width()).shapes) {
    const QPolygonF points = polygon_of(shape);
    const bool is_hit = shape.kind == Drawing::Kind::Dot
                            ? QLineF(points.front(), position).length() < shape.size + 3
                            : shape.kind == Drawing::Kind::Area && points.containsPoint(position, Qt::OddEvenFill);
    if (is_hit && !shape.text.empty()) hint = QString::fromStdString(shape.text);
  }
  return hint;
}

bool DrawingView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* const help = static_cast<QHelpEvent*>(event);
  const QString hint = hint_at(QPointF(help->pos()) / zoom());
  // A tool tip takes anything that looks like HTML for HTML.
  QToolTip::showText(help->globalPos(), hint.isEmpty() ? hint : "<p>" + hint.toHtmlEscaped() + "</p>", this);
  return true;
}

}  // namespace twinrack::gui
