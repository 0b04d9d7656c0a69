#include "app/gui/core/canvas.hpp"

#include <QFontMetrics>
#include <algorithm>
#include <cmath>
#include <vector>

namespace twinrack::gui {
namespace {

constexpr int any_width = 1'000'000;
/// More than any label has room for; it keeps a very long name from slowing a frame.
constexpr std::size_t longest_label = 400;

}  // namespace

QStaticText TextCache::line(const QString& text, const QFont& font, int width) {
  constexpr int most_lines = 8'000;
  const Key key{text, font.pixelSize(), font.bold(), width};
  if (const auto known = lines_.constFind(key); known != lines_.constEnd()) return *known;
  if (lines_.size() >= most_lines) lines_.clear();
  QStaticText shaped(width == any_width ? text.simplified()
                                        : QFontMetrics(font).elidedText(text.simplified(), Qt::ElideRight, width));
  shaped.setTextFormat(Qt::PlainText);
  shaped.prepare({}, font);
  return *lines_.insert(key, shaped);
}

Canvas::Canvas(QPaintDevice* device, const Theme& look, TextCache& cache)
    : QPainter(device), theme(look), em(look.em), cache_(cache) {
  for (int style = 0; style < text_style_count; ++style) fonts_.at(style) = theme.font(static_cast<TextStyle>(style));
  setRenderHint(Antialiasing);
}

double Canvas::width_of(std::string_view text, TextStyle style) {
  const QFont& style_font = fonts_.at(static_cast<int>(style));
  return cache_.line(to_qt(text.substr(0, longest_label)), style_font, any_width).size().width();
}

double Canvas::label(const QRectF& rect, std::string_view text, TextStyle style, const QColor& colour,
                     Qt::AlignmentFlag align) {
  if (text.empty() || rect.width() <= 0) return 0;
  const QFont& style_font = fonts_.at(static_cast<int>(style));
  const int room = width_of(text, style) <= rect.width() ? any_width : static_cast<int>(rect.width());
  const QStaticText line = cache_.line(to_qt(text.substr(0, longest_label)), style_font, room);
  const double spare = rect.width() - line.size().width();
  const double indent = align == Qt::AlignLeft ? 0 : align == Qt::AlignRight ? spare : spare / 2;
  setFont(style_font);
  setPen(colour);
  drawStaticText(QPointF(std::round(rect.left() + indent), std::round(rect.center().y() - line.size().height() / 2)),
                 line);
  return line.size().width();
}

double Canvas::label_if_it_fits(const QRectF& rect, std::string_view text, TextStyle style, const QColor& colour,
                                Qt::AlignmentFlag align) {
  const bool fits = rect.height() >= em && width_of(text, style) <= rect.width();
  return fits ? label(rect, text, style, colour, align) : 0;
}

void Canvas::caption(const QRectF& rect, std::string_view name, std::string_view remark) {
  const QRectF rest = rect.adjusted(label(rect, name, TextStyle::Strong, theme.text) + 0.7 * em, 0, 0, 0);
  // A remark is a list, and loses whole items from its end.
  while (label_if_it_fits(rest, remark, TextStyle::Small, theme.muted) == 0) {
    const std::size_t comma = remark.rfind(", ");
    if (comma == std::string_view::npos) return;
    remark = remark.substr(0, comma);
  }
}

void Canvas::rounded(const QRectF& rect, double radius, const QBrush& fill, const QPen& outline) {
  const double inset = outline.style() == Qt::NoPen ? 0 : outline.widthF() / 2;
  setPen(outline);
  setBrush(fill);
  drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), radius, radius);
}

void Canvas::card(const QRectF& rect) { rounded(rect, 0.5 * em, theme.card, QPen(theme.line)); }

void Canvas::hatch(const QRectF& rect, const QColor& colour) {
  fillRect(rect, mixed(theme.node, colour, 0.35));
  fillRect(rect, QBrush(colour, Qt::BDiagPattern));
}

// Painted here because a QToolTip would neither follow the clock nor keep users' text from being read as HTML.
void Canvas::note(const QString& text, QPointF pointer, QSizeF bounds) {
  if (text.isEmpty()) return;
  struct Line {
    QString text;
    QFont font;
    double height = 0;
  };
  std::vector<Line> lines;
  QRectF box;
  const int flags = Qt::TextWordWrap;
  for (const QString& line : text.split('\n')) {
    const bool is_title = lines.empty() || lines.back().text.isEmpty();
    setFont(theme.font(is_title ? TextStyle::Strong : TextStyle::Body));
    const QSizeF size =
        boundingRect(QRectF(0, 0, std::min(36 * em, bounds.width() - 2 * em), bounds.height()), flags, line).size();
    lines.push_back({line, font(), line.isEmpty() ? 0.6 * em : size.height() + 0.2 * em});
    box.setSize({std::max(box.width(), size.width() + 1), box.height() + lines.back().height});
  }
  const QMarginsF padding = QMarginsF(0.8, 0.6, 0.8, 0.4) * em;
  box += padding;
  box.moveTopLeft(pointer + QPointF(1.2 * em, 1.2 * em));
  if (box.right() > bounds.width()) box.moveRight(std::max(box.width(), pointer.x() - em));
  if (box.bottom() > bounds.height()) box.moveBottom(std::max(box.height(), pointer.y() - em));
  rounded(box.translated(0, 0.2 * em), 0.5 * em, QColor(0, 0, 0, 50));
  rounded(box, 0.4 * em, theme.card, QPen(theme.wire));
  setPen(theme.text);
  box -= padding;
  for (const Line& line : lines) {
    setFont(line.font);
    drawText(box, flags, line.text);
    box.setTop(box.top() + line.height);
  }
}

}  // namespace twinrack::gui
