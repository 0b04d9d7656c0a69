#include "app/gui/core/theme.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack::gui {

Theme make_theme(Look look, int em) {
  const auto pick = [&](QRgb in_light, QRgb in_dark) { return QColor(look.dark ? in_dark : in_light); };
  Theme theme{
      .look = look,
      .em = em,
      .page = pick(0xeef1f5, 0x11151c),
      .card = pick(0xffffff, 0x1b212b),
      .node = pick(0xf7f9fb, 0x222a36),
      .empty = pick(0xdfe4eb, 0x353f4e),
      .line = pick(0xd0d7e0, 0x394454),
      .wire = pick(0x9aa7b8, 0x5b6a80),
      .text = pick(0x18212e, 0xeaeef4),
      .muted = pick(0x566377, 0xa0adbf),
      .accent = pick(0x1f63c6, 0x6aa9ff),
      .down = pick(0xc4161c, 0xff6b6b),
      .drained = pick(0x9a6400, 0xffc247),
      .reserved = pick(0x6a3fc8, 0xb79bff),
      // The charts differ in lightness as well as in hue, and keep clear of the owners' colours.
      .cpus = pick(0x2b4a9b, 0x8fb0ff),
      .memory = pick(0x3aa9a0, 0x3aa9a0),
      .gpus = pick(0xc23a5a, 0xff8f9f),
      .queue = pick(0x566377, 0xa0adbf),
      .traffic = pick(0x00838f, 0x4dd0e1),
      // Okabe and Ito's colours, which stay apart under the common kinds of colour blindness, and grey for the rest.
      .owners = {pick(0x0072b2, 0x1483c8), QColor(0xe69f00), QColor(0x009e73), QColor(0xcc79a7), QColor(0x56b4e9),
                 QColor(0xd55e00), pick(0xe6d636, 0xf0e442), pick(0x77818f, 0x8791a0)},
  };
  // A projector washes out pale greys.
  if (look.projector) {
    for (QColor* pale : {&theme.empty, &theme.line, &theme.wire}) *pale = mixed(*pale, theme.text, 0.15);
    theme.muted = mixed(theme.muted, theme.text, 0.6);
  }
  return theme;
}

int em_for_window(QSize window, Look look) {
  const int em = look.projector ? std::min(window.width() / 84, window.height() / 47)
                                : std::min(window.width() / 105, window.height() / 59);
  return std::clamp(em, 9, 72);
}

const QColor& Theme::colour_of(const Owners& key, int slot) const {
  // From blue for well used to red for wasted.
  constexpr std::array by_efficiency{0, 4, 1, 5, 7};
  return owners.at(key.by() == ColourBy::Efficiency ? by_efficiency.at(slot) : slot);
}

QFont Theme::font(TextStyle style) const {
  const bool small = style == TextStyle::Small || style == TextStyle::SmallStrong;
  QFont font;
  font.setPixelSize(style == TextStyle::Large ? em * 3 / 2 : small ? qRound(em * 0.87) : em);
  font.setBold(style != TextStyle::Body && style != TextStyle::Small);
  return font;
}

QPalette Theme::palette() const {
  QPalette palette(card, page);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, text);
    palette.setColor(QPalette::Disabled, role, wire);
  }
  palette.setColor(QPalette::Base, card);
  palette.setColor(QPalette::AlternateBase, node);
  palette.setColor(QPalette::PlaceholderText, muted);
  palette.setColor(QPalette::Link, accent);
  palette.setColor(QPalette::Highlight, accent);
  palette.setColor(QPalette::HighlightedText, ink_on(accent));
  return palette;
}

QString Theme::style_sheet() const {
  QString sheet = R"(
    * { font-size: @em; }
    #bar, #tabs, #status { background: @card; }
    #status { border: 1px solid @wire; border-radius: @half; }
    #tabs { border-bottom: 1px solid @line; }
    #side, #bottom { background: @card; }
    #banner { background: @card; border-bottom: 2px solid @down; }
    #clock, #headline { font-size: @large; font-weight: bold; }
    #date, #speed-label, QLabel[role="quiet"] { color: @muted; font-size: @small; }
    QLabel[role="heading"] { font-weight: bold; }
    QToolButton { border: 1px solid transparent; border-radius: @third; padding: @third @half; color: @text; }
    QToolButton:hover, QToolButton:checked { background: @empty; }
    QToolButton:focus { border-color: @accent; }
    QToolButton:disabled { color: @wire; }
    QToolButton::menu-indicator { image: none; width: 0; }
    #tabs QToolButton[role="tab"] { border-radius: 0; border-bottom: 3px solid transparent; color: @muted; }
    #tabs QToolButton[role="tab"]:checked { background: none; border-bottom-color: @accent; color: @text; }
    QToolButton[role="section"] { border-color: @line; }
    QToolButton[role="section"]:checked { border-color: @accent; font-weight: bold; }
    #scene { font-weight: bold; border-color: @line; }
    #scene:focus { border-color: @accent; }
    #play { background: @accent; }
    #play:focus { border-color: @text; }
    QPushButton { border: 1px solid @wire; border-radius: @third; padding: @third @half; background: @card; color: @text; }
    QPushButton:hover { background: @empty; }
    QPushButton:focus, QPushButton:default { border-color: @accent; }
    QPushButton:disabled { color: @wire; border-color: @line; }
    QLineEdit { border: 1px solid @wire; border-radius: @third; padding: 2px; background: @card; color: @text; }
    QLineEdit:focus { border-color: @accent; }
    QAbstractSpinBox QLineEdit, QComboBox QLineEdit { border: none; padding: 0; }
    QLabel[changed="true"] { color: @accent; font-weight: bold; }
    QHeaderView::section { background: @card; color: @muted; border: none; border-bottom: 1px solid @line;
                           padding: @third @half; font-size: @small; font-weight: bold; }
    QScrollBar { background: @card; border: none; padding: 2px; }
    QScrollBar:vertical { width: @em; }
    QScrollBar:horizontal { height: @em; }
    QScrollBar::handle { background: @wire; border-radius: @third; min-height: @large; min-width: @third; }
    QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
    QScrollBar::add-page, QScrollBar::sub-page { background: none; }
    QSplitter::handle { background: @line; }
    #side QScrollArea, #side QScrollArea > QWidget > #form, #side QTextBrowser { background: @card; border: none; }
    QSlider { min-height: @large; }
    QSlider::groove { height: @third; border-radius: 1px; background: @empty; }
    QSlider::sub-page { border-radius: 1px; background: @accent; }
    QSlider::handle { width: @knob; margin: -@third 0; border-radius: @third; background: @accent; }
    QSlider::handle:focus { background: @text; }
    QProgressBar { max-height: @half; border: none; background: @empty; }
    QProgressBar::chunk { background: @accent; }
    QToolTip { color: @text; background: @card; border: 1px solid @line; }
  )";
  const std::pair<const char*, QColor> colours[] = {{"@card", card},   {"@line", line},     {"@muted", muted},
                                                    {"@text", text},   {"@accent", accent}, {"@wire", wire},
                                                    {"@empty", empty}, {"@down", down}};
  const std::pair<const char*, int> sizes[] = {{"@em", em},        {"@large", font(TextStyle::Large).pixelSize()},
                                               {"@half", em / 2},  {"@small", font(TextStyle::Small).pixelSize()},
                                               {"@third", em / 3}, {"@knob", em / 3 * 3}};
  for (const auto& [name, colour] : colours) sheet.replace(name, colour.name());
  for (const auto& [name, pixels] : sizes) sheet.replace(name, QString::number(pixels) + "px");
  return sheet;
}

QColor mixed(const QColor& from, const QColor& to, double amount) {
  const auto part = [amount](int a, int b) { return qRound(std::lerp(a, b, amount)); };
  return {part(from.red(), to.red()), part(from.green(), to.green()), part(from.blue(), to.blue())};
}

QColor ink_on(const QColor& background) {
  const int lightness = (299 * background.red() + 587 * background.green() + 114 * background.blue()) / 1000;
  return lightness > 135 ? QColor(0x10151c) : QColor(0xffffff);
}

}  // namespace twinrack::gui
