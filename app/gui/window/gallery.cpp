#include "app/gui/window/gallery.hpp"

#include <QDialog>
#include <QGridLayout>
#include <QPushButton>
#include <QScrollArea>
#include <algorithm>
#include <cmath>

#include "app/gui/core/background.hpp"
#include "app/gui/core/canvas.hpp"
#include "model/base/text.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/text_file.hpp"

namespace twinrack::gui {
namespace {

struct Exhibit {
  QString title, description;
  std::vector<int> groups;  ///< Of each node.
};

/// The first sentences of the comment that a bundled scene opens with.
QString opening_comment(const std::string& text) {
  QString comment;
  for (const QString& line : to_qt(text).split('\n')) {
    if (!line.startsWith("# ") || line.startsWith("#  ") || line.startsWith("# Try") || comment.endsWith('.')) break;
    comment += line.mid(1);
  }
  return (comment.endsWith('.') ? comment : comment.left(comment.lastIndexOf(". ") + 1)).trimmed();
}

Exhibit exhibit_of(const std::string& file) {
  const Scene scene = load_scene({.scene = file});
  Exhibit exhibit{to_qt(scene.title), opening_comment(read_text_file(file).text)};
  for (const Node& node : scene.cluster.nodes) exhibit.groups.push_back(node.group);
  std::ranges::sort(exhibit.groups);
  return exhibit;
}

class SceneCard : public QPushButton {
public:
  SceneCard(const QString& name, const std::string& file, const Theme& theme) : exhibit_{name}, theme_(theme) {
    setObjectName(name);
    setAccessibleName(name);
    setFixedHeight(7 * theme.em + theme.em / 2);
    setMinimumWidth(26 * theme.em);
    setStyleSheet(QString("min-height: %1px").arg(height() - theme.em));
    in_background(
        this, [file] { return exhibit_of(file); },
        [this](const Outcome<Exhibit>& read) {
          exhibit_ = read.value.value_or(Exhibit{exhibit_.title, read.failure.message});
          setAccessibleDescription(exhibit_.title + ". " + exhibit_.description);
          update();
        });
  }

protected:
  void paintEvent(QPaintEvent* event) override {
    QPushButton::paintEvent(event);
    Canvas canvas(this, theme_, cache_);
    const double em = canvas.em;
    const QRectF sketch(0.7 * em, 0.7 * em, height() - 1.4 * em, height() - 1.4 * em);
    const int across = std::max(2, static_cast<int>(std::ceil(std::sqrt(exhibit_.groups.size()))));
    const double side = sketch.width() / across;
    for (int node = 0; node < std::ssize(exhibit_.groups); ++node) {
      const auto [row, column] = std::div(node, across);
      canvas.rounded({sketch.topLeft() + QPointF(column, row) * side, QSizeF(side, side) * 0.85}, side / 8,
                     theme_.owners.at(exhibit_.groups[node] % theme_.owners.size()));
    }
    const QRectF words(QPointF(sketch.right() + 0.7 * em, sketch.top()),
                       QPointF(width() - 0.5 * em, sketch.bottom() + 0.3 * em));
    canvas.label({words.topLeft(), QSizeF(words.width(), 1.3 * em)}, exhibit_.title.toStdString(), TextStyle::Strong,
                 theme_.text);
    canvas.setFont(theme_.font(TextStyle::Small));
    canvas.setPen(theme_.muted);
    canvas.drawText(words.adjusted(0, 1.6 * em, 0, 0), Qt::TextWordWrap, exhibit_.description);
  }

private:
  Exhibit exhibit_;
  Theme theme_;
  TextCache cache_;
};

}  // namespace

void show_gallery(QWidget* parent, const Theme& theme, const std::function<void(const SceneOptions&)>& open) {
  constexpr int across = 2;
  auto* const dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Bundled scenes");
  auto* const cards = new QWidget;
  auto* const grid = new QGridLayout(cards);
  std::vector<std::string> names = bundled_names(Bundled::Scene);
  std::ranges::stable_partition(names, [](const std::string& name) { return name == default_scene; });
  for (int i = 0; i < std::ssize(names); ++i) {
    // By its path, since a file of the same name in the working folder would come first.
    const std::string file = find_bundled(Bundled::Scene, names[i]).value_or(names[i]).string();
    auto* const card = new SceneCard(to_qt(names[i]), file, theme);
    QObject::connect(card, &QPushButton::clicked, dialog, [=] {
      dialog->accept();
      open({.scene = file});
    });
    grid->addWidget(card, i / across, i % across);
  }
  auto* const scroll = new QScrollArea;
  scroll->setWidget(cards);
  scroll->setWidgetResizable(true);
  scroll->setFrameShape(QFrame::NoFrame);
  scroll->setFocusPolicy(Qt::NoFocus);
  auto* const column = new QVBoxLayout(dialog);
  column->setContentsMargins({});
  column->addWidget(scroll);
  dialog->resize(QSize(86 * theme.em, cards->sizeHint().height() + theme.em).boundedTo(parent->size() * 0.92));
  dialog->open();
}

}  // namespace twinrack::gui
