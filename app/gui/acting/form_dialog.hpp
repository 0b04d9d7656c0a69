#pragma once

#include <QDialog>
#include <functional>

#include "app/gui/core/view_state.hpp"

class QBoxLayout;
class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace twinrack::gui {

/// A form above the Slurm command that it amounts to. It cannot be sent while something in it is wrong.
class FormDialog : public QDialog {
public:
  FormDialog(QWidget* parent, ViewState& state, const QString& title, const QString& verb);

  QLineEdit* add_text(const char* name, const QString& label, const QString& text, const QString& hint = {});
  /// At 0 it shows `none`.
  QSpinBox* add_number(const char* name, const QString& label, int value, const QString& none,
                       const QString& unit = {});
  QComboBox* add_choice(const char* name, const QString& label, const QStringList& choices, bool editable = false);
  QCheckBox* add_switch(const char* name, const QString& label);
  void add_row(const QString& label, QLayout* row);
  void next_column();

  /// Opens it. `command` throws InputError to say what is wrong.
  void show_with(std::function<std::string()> command);
  void check();

  /// Throws InputError, naming the field, unless it holds a duration.
  static Seconds duration_in(const QLineEdit& field);

private:
  void add(const char* name, const QString& label, QWidget* field);

  QBoxLayout* columns_;
  QFormLayout* form_ = nullptr;
  QLabel* preview_;
  QPushButton* send_;
  std::function<std::string()> command_;
};

}  // namespace twinrack::gui
