#pragma once

#include <QStringList>
#include <QWidget>
#include <cstdint>
#include <deque>

#include "app/gui/core/view_state.hpp"

class QKeyEvent;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace twinrack::gui {

/// What has been printed, above a prompt and a line to type in. It knows no commands.
class Console : public QWidget {
  Q_OBJECT

public:
  enum class Ink : std::uint8_t { Output, Error, Hint, Typed };

  explicit Console(const ViewState& state);

  void append(const QString& text, Ink ink);
  void clear();
  /// `note` stands in the empty line.
  void set_prompt(const QString& prompt, const QString& note = {});
  QString prompt() const;
  void insert(const QString& text);

Q_SIGNALS:
  void entered(const QString& line);
  void typing();
  void completion_wanted(const QString& before_cursor);
  void interrupted();

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  struct Piece {
    QString text;
    Ink ink = Ink::Output;
  };

  /// Tells whether the key is the console's, and with `act`, does what it stands for.
  bool take_key(const QKeyEvent& key, bool act);
  void enter_line();
  void paste();
  void recall(int steps);
  void show_piece(const Piece& piece);
  void show_look();

  const ViewState& state_;
  QPlainTextEdit* output_;
  QLabel* prompt_;
  QLineEdit* input_;
  std::deque<Piece> pieces_;  ///< To paint them again in another theme.
  Look look_;
  bool owes_line_end_ = false;
  QStringList history_;
  qsizetype recalled_ = 0;
};

/// A style sheet for text in columns, on the panel's own background.
QString fixed_width_style();

}  // namespace twinrack::gui
