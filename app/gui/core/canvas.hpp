#pragma once

#include <QHash>
#include <QPainter>
#include <QStaticText>
#include <array>
#include <string_view>

#include "app/gui/core/theme.hpp"

namespace twinrack::gui {

inline QString to_qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Lines of text already shaped. Shaping costs more than all other painting, and few labels change between frames.
class TextCache {
public:
  /// One plain line, cut short with an ellipsis if it is wider than `width`.
  QStaticText line(const QString& text, const QFont& font, int width);

private:
  struct Key {
    QString text;
    int pixel_size = 0;
    bool bold = false;
    int width = 0;

    bool operator==(const Key&) const = default;
    friend std::size_t qHash(const Key& key, std::size_t seed) {
      return qHashMulti(seed, key.text, key.pixel_size, key.bold, key.width);
    }
  };

  QHash<Key, QStaticText> lines_;
};

/// A painter that knows the theme. Text is always plain, on one line, and stays inside its rectangle.
class Canvas : public QPainter {
public:
  Canvas(QPaintDevice* device, const Theme& look, TextCache& cache);

  double width_of(std::string_view text, TextStyle style);
  /// Centred vertically. Returns the width it took.
  double label(const QRectF& rect, std::string_view text, TextStyle style, const QColor& colour,
               Qt::AlignmentFlag align = Qt::AlignLeft);
  /// The same, but draws nothing unless all of it fits.
  double label_if_it_fits(const QRectF& rect, std::string_view text, TextStyle style, const QColor& colour,
                          Qt::AlignmentFlag align = Qt::AlignLeft);
  /// A name in bold, and after it a quieter remark.
  void caption(const QRectF& rect, std::string_view name, std::string_view remark);

  void rounded(const QRectF& rect, double radius, const QBrush& fill, const QPen& outline = Qt::NoPen);
  void card(const QRectF& rect);
  /// Stripes of `colour` on a pale ground: held, but idle.
  void hatch(const QRectF& rect, const QColor& colour);
  /// A note beside the pointer, inside `bounds`. The first line, and any after an empty one, is a title.
  void note(const QString& text, QPointF pointer, QSizeF bounds);

  const Theme& theme;
  const double em;

private:
  TextCache& cache_;
  std::array<QFont, text_style_count> fonts_;
};

}  // namespace twinrack::gui
