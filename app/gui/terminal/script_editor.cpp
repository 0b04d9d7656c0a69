#include "app/gui/terminal/script_editor.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>
#include <QSyntaxHighlighter>
#include <utility>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/widgets.hpp"
#include "app/gui/terminal/console.hpp"

namespace twinrack::gui {
namespace {

/// Shows which #SBATCH lines count: those above the first command.
class DirectiveHighlighter : public QSyntaxHighlighter {
public:
  DirectiveHighlighter(QTextDocument* document, const ViewState& state) : QSyntaxHighlighter(document), state_(state) {
    connect(&state, &ViewState::look_changed, this, &QSyntaxHighlighter::rehighlight);
  }

protected:
  void highlightBlock(const QString& line) override {
    const bool is_comment = line.trimmed().startsWith('#');
    const bool is_past_a_command = previousBlockState() == 1;
    setCurrentBlockState(is_past_a_command || !(is_comment || line.trimmed().isEmpty()) ? 1 : 0);
    if (!is_comment) return;
    const bool counts = line.startsWith("#SBATCH") && !is_past_a_command;
    setFormat(0, static_cast<int>(line.size()), counts ? state_.theme().accent : state_.theme().muted);
  }

private:
  const ViewState& state_;
};

}  // namespace

ScriptEditor::ScriptEditor(const ViewState& state) : names_(new QComboBox), text_(new QPlainTextEdit) {
  names_->setObjectName("script-name");
  names_->setAccessibleName("File");
  names_->setToolTip("Choose a file, or type a new name");
  names_->setEditable(true);
  names_->lineEdit()->setAccessibleName("File");
  names_->setCompleter(nullptr);
  text_->setObjectName("script-text");
  text_->setAccessibleName("Script");
  text_->setLineWrapMode(QPlainTextEdit::NoWrap);
  text_->setTabChangesFocus(true);
  text_->setStyleSheet("QPlainTextEdit {" + fixed_width_style() + "}");
  new DirectiveHighlighter(text_->document(), state);
  setFocusProxy(text_);

  const auto submit = [this] { Q_EMIT submitted(to_qt(name_)); };
  QPushButton* const submit_button = new_push_button("submit-script", "Submit", this, submit);
  submit_button->setToolTip("sbatch this file (Ctrl+Enter)");
  new QShortcut(Qt::CTRL | Qt::Key_Return, this, submit, Qt::WidgetWithChildrenShortcut);
  auto* const row = new QHBoxLayout;
  row->addWidget(names_, 1);
  row->addWidget(submit_button);
  row->addWidget(new_push_button("close-script", "Close", this, [this] { Q_EMIT closed(); }));
  auto* const column = new QVBoxLayout(this);
  column->setSpacing(4);
  column->addLayout(row);
  column->addWidget(text_, 1);
  connect(names_, &QComboBox::textActivated, this, &ScriptEditor::open);
}

void ScriptEditor::open(const QString& name) {
  if (name.trimmed().isEmpty()) return;
  keep_text();
  name_ = name.trimmed().toStdString();
  if (!files_.contains(name_))
    changes_.try_emplace(name_, "#!/bin/bash\n#SBATCH --ntasks=1\n#SBATCH --time=00:10:00\n\n");
  show_text();
  names_->setEditText(to_qt(name_));
  text_->moveCursor(QTextCursor::End);
  text_->setFocus();
}

void ScriptEditor::show_files(std::map<std::string, HomeFile> files) {
  files_ = std::move(files);
  std::erase_if(files_, [](const auto& file) { return file.second.is_program; });
  if (names_->hasFocus()) return;
  names_->clear();
  for (const auto& [name, file] : files_) names_->addItem(to_qt(name));
  names_->setEditText(to_qt(name_));
  if (!text_->document()->isModified()) show_text();
}

void ScriptEditor::show_text() {
  const QString text = to_qt(changes_.contains(name_) ? changes_[name_]
                             : files_.contains(name_) ? files_[name_].text
                                                      : "");
  if (text != text_->toPlainText()) text_->setPlainText(text);
  text_->document()->setModified(false);
}

void ScriptEditor::keep_text() {
  if (text_->document()->isModified() && !name_.empty()) changes_[name_] = text_->toPlainText().toStdString();
  text_->document()->setModified(false);
}

std::map<std::string, std::string> ScriptEditor::take_changes() {
  keep_text();
  return std::exchange(changes_, {});
}

void ScriptEditor::forget_all() {
  name_.clear();
  changes_.clear();
  files_.clear();
  show_text();
}

}  // namespace twinrack::gui
