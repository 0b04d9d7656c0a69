#pragma once

#include <QWidget>
#include <map>
#include <optional>

#include "app/gui/core/view_state.hpp"
#include "model/commands/shell/shell.hpp"

class QComboBox;
class QPlainTextEdit;

namespace twinrack::gui {

/// One file of the simulated home. There is no saving: what was changed is taken before each command.
class ScriptEditor : public QWidget {
  Q_OBJECT

public:
  explicit ScriptEditor(const ViewState& state);

  /// A new file starts as a job script.
  void open(const QString& name);
  /// The home as it now is. The text follows its file, unless it has changes of its own.
  void show_files(std::map<std::string, HomeFile> files);
  /// The names and texts of the files that were changed since the last call.
  std::map<std::string, std::string> take_changes();
  void forget_all();

Q_SIGNALS:
  void submitted(const QString& name);
  void closed();

private:
  void keep_text();
  void show_text();

  QComboBox* names_;
  QPlainTextEdit* text_;
  std::string name_;
  std::map<std::string, HomeFile> files_;
  std::map<std::string, std::string> changes_;
};

}  // namespace twinrack::gui
