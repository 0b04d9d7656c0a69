#include "app/gui/terminal/console.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <algorithm>
#include <utility>

#include "app/gui/core/widgets.hpp"

namespace twinrack::gui {
namespace {

constexpr int lines_kept = 5'000;

}  // namespace

QString fixed_width_style() {
  return QString(R"(font-family: "%1", "DejaVu Sans Mono", monospace; border: none; background: transparent;)")
      .arg(QFontDatabase::systemFont(QFontDatabase::FixedFont).family());
}

Console::Console(const ViewState& state)
    : state_(state), output_(new QPlainTextEdit), prompt_(new_label("terminal-prompt")), input_(new QLineEdit) {
  output_->setObjectName("terminal-output");
  output_->setAccessibleName("Terminal output");
  output_->setReadOnly(true);
  output_->setUndoRedoEnabled(false);
  output_->setMaximumBlockCount(lines_kept);
  output_->document()->setDocumentMargin(0);
  output_->setFocusProxy(input_);
  output_->setStyleSheet("QPlainTextEdit {" + fixed_width_style() + "}");
  prompt_->setStyleSheet(fixed_width_style() + "font-weight: bold;");
  input_->setObjectName("terminal-input");
  input_->setAccessibleName("Command");
  input_->setStyleSheet("QLineEdit {" + fixed_width_style() + "padding: 0;}");
  input_->installEventFilter(this);
  setFocusProxy(input_);

  auto* const row = new QHBoxLayout;
  row->addWidget(prompt_);
  row->addWidget(input_, 1);
  auto* const column = new QVBoxLayout(this);
  column->setSpacing(0);
  column->addWidget(output_, 1);
  column->addLayout(row);
  connect(input_, &QLineEdit::textEdited, this, &Console::typing);
  connect(output_->verticalScrollBar(), &QScrollBar::rangeChanged, this,
          [this](int, int most) { output_->verticalScrollBar()->setValue(most); });
  connect(&state, &ViewState::look_changed, this, &Console::show_look);
}

void Console::append(const QString& text, Ink ink) {
  // Of a flood, only what would be kept is laid out.
  qsizetype from = text.size();
  for (int lines = 0; lines <= lines_kept && from > 0; ++lines) from = text.lastIndexOf('\n', from - 1);
  constexpr qsizetype most_letters = 500'000;
  show_piece(pieces_.emplace_back(Piece{text.mid(from > 0 ? from + 1 : 0).right(most_letters), ink}));
  if (std::ssize(pieces_) > lines_kept) pieces_.pop_front();
}

void Console::show_piece(const Piece& piece) {
  const Theme& theme = state_.theme();
  QTextCharFormat format;
  format.setForeground(piece.ink == Ink::Error  ? mixed(theme.down, theme.text, 0.3)
                       : piece.ink == Ink::Hint ? theme.accent
                                                : theme.text);
  format.setFontWeight(piece.ink == Ink::Typed ? QFont::Bold : QFont::Normal);
  QTextCursor end(output_->document());
  end.movePosition(QTextCursor::End);
  // The last line end is held back, or an empty line would stand above the prompt.
  const bool ends_line = piece.text.endsWith('\n');
  end.insertText((std::exchange(owes_line_end_, ends_line) ? "\n" : "") + piece.text.chopped(ends_line ? 1 : 0),
                 format);
  output_->verticalScrollBar()->setValue(output_->verticalScrollBar()->maximum());
}

void Console::show_look() {
  if (std::exchange(look_, state_.theme().look) == state_.theme().look) return;
  output_->clear();
  owes_line_end_ = false;
  for (const Piece& piece : pieces_) show_piece(piece);
}

void Console::clear() {
  pieces_.clear();
  output_->clear();
  owes_line_end_ = false;
}

void Console::set_prompt(const QString& prompt, const QString& note) {
  prompt_->setText(prompt);
  input_->setPlaceholderText(note);
}

QString Console::prompt() const { return prompt_->text(); }

void Console::insert(const QString& text) { input_->insert(text); }

bool Console::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
    return QWidget::eventFilter(watched, event);
  if (!take_key(*static_cast<QKeyEvent*>(event), event->type() == QEvent::KeyPress)) return false;
  event->accept();
  return true;
}

bool Console::take_key(const QKeyEvent& key, bool act) {
  const auto is = [&](Qt::Key wanted) { return key.key() == wanted && key.modifiers() == Qt::ControlModifier; };
  const auto then = [&](const auto& action) {
    if (act) action();
    return true;
  };
  if (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) return then([&] { enter_line(); });
  if (key.key() == Qt::Key_Up || key.key() == Qt::Key_Down)
    return then([&] { recall(key.key() == Qt::Key_Up ? -1 : 1); });
  if (key.key() == Qt::Key_PageUp || key.key() == Qt::Key_PageDown) {
    return then([&] {
      output_->verticalScrollBar()->triggerAction(key.key() == Qt::Key_PageUp ? QScrollBar::SliderPageStepSub
                                                                              : QScrollBar::SliderPageStepAdd);
    });
  }
  // On an empty line, Tab moves on to the next control.
  if (key.key() == Qt::Key_Tab && !input_->text().isEmpty())
    return then([&] { Q_EMIT completion_wanted(input_->text().left(input_->cursorPosition())); });
  if (key.matches(QKeySequence::Paste)) return then([&] { paste(); });
  if (is(Qt::Key_L)) return then([&] { clear(); });
  if (is(Qt::Key_D)) return then([&] { input_->text().isEmpty() ? Q_EMIT entered("exit") : input_->del(); });
  if (!is(Qt::Key_C) || input_->hasSelectedText()) return false;
  return then([&] {
    if (output_->textCursor().hasSelection()) {
      output_->copy();
      return output_->moveCursor(QTextCursor::End);
    }
    append(prompt() + input_->text() + "^C\n", Ink::Typed);
    input_->clear();
    Q_EMIT interrupted();
  });
}

void Console::enter_line() {
  const QString line = input_->text();
  input_->clear();
  if (!line.trimmed().isEmpty() && history_.value(history_.size() - 1) != line) history_ << line;
  recalled_ = history_.size();
  Q_EMIT entered(line);
}

void Console::paste() {
  const QStringList lines = QGuiApplication::clipboard()->text().split('\n');
  for (qsizetype i = 0; i < lines.size(); ++i) {
    input_->insert(QString(lines[i]).remove('\r'));
    if (i + 1 < lines.size()) enter_line();
  }
}

void Console::recall(int steps) {
  recalled_ = std::clamp<qsizetype>(recalled_ + steps, 0, history_.size());
  input_->setText(history_.value(recalled_));
}

}  // namespace twinrack::gui
