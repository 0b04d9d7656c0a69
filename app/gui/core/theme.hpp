#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>
#include <QSize>
#include <QString>
#include <array>
#include <cstdint>

#include "app/gui/core/owners.hpp"

namespace twinrack::gui {

enum class TextStyle : std::uint8_t { Body, Strong, Small, SmallStrong, Large };
inline constexpr int text_style_count = static_cast<int>(TextStyle::Large) + 1;

struct Look {
  bool dark = false;
  bool projector = false;  ///< Larger text and stronger contrast.
  bool reduced_motion = false;

  bool operator==(const Look&) const = default;
};

/// Every colour and size that the window uses.
struct Theme {
  Look look;
  /// The height of body text in pixels. Every length is a multiple of it, so the picture grows with the window.
  int em = 13;

  QColor page, card, node, empty, line, wire;
  QColor text, muted, accent;
  QColor down, drained, reserved;
  QColor cpus, memory, gpus, queue, traffic;
  /// Indexed by Owners::slot_of.
  std::array<QColor, Owners::most_named + 1> owners;

  /// Between cards, and around them.
  int gap() const { return qRound(0.7 * em); }
  const QColor& colour_of(const Owners& key, int slot) const;
  QFont font(TextStyle style) const;
  QPalette palette() const;
  QString style_sheet() const;
};

/// Below this, text would be too small to read.
inline constexpr QSize smallest_window(800, 540);

Theme make_theme(Look look, int em);
int em_for_window(QSize window, Look look = {});

/// `amount` of the way from one colour to the other.
QColor mixed(const QColor& from, const QColor& to, double amount);
/// Black or white, whichever reads better on `background`.
QColor ink_on(const QColor& background);

}  // namespace twinrack::gui
