#include "app/gui/acting/form_dialog.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <utility>

#include "app/gui/core/background.hpp"
#include "app/gui/core/canvas.hpp"
#include "app/gui/core/descriptions.hpp"
#include "app/gui/core/widgets.hpp"
#include "model/base/input_error.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {

FormDialog::FormDialog(QWidget* parent, ViewState& state, const QString& title, const QString& verb)
    : QDialog(parent),
      columns_(new QHBoxLayout),
      preview_(new_paragraph("preview")),
      send_(new_push_button("send", verb, this, [this] { accept(); })) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(title + " at " + to_qt(clock_text(state.run()->run(), state.now())));
  const int em = state.theme().em;
  setMinimumWidth(32 * em);
  preview_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  preview_->setMinimumHeight(4 * em);
  send_->setDefault(true);
  columns_->setSpacing(2 * em);
  auto* const buttons = new QHBoxLayout;
  buttons->addStretch();
  buttons->addWidget(new_push_button("dismiss", "Cancel", this, [this] { reject(); }));
  buttons->addWidget(send_);
  auto* const column = new QVBoxLayout(this);
  column->addLayout(columns_);
  column->addWidget(preview_, 1);
  column->addLayout(buttons);
  next_column();
  connect(this, &QDialog::finished, &state,
          [&state, was_playing = state.playing()] { state.set_playing(was_playing); });
  state.set_playing(false);
}

void FormDialog::next_column() {
  form_ = new QFormLayout;
  form_->setHorizontalSpacing(fontMetrics().height() / 2);
  form_->setVerticalSpacing(fontMetrics().height() / 3);
  columns_->addLayout(form_, 1);
}

void FormDialog::add(const char* name, const QString& label, QWidget* field) {
  field->setObjectName(name);
  field->setAccessibleName(label);
  form_->addRow(qobject_cast<QCheckBox*>(field) != nullptr ? QString() : label, field);
}

void FormDialog::add_row(const QString& label, QLayout* row) { form_->addRow(label, row); }

QLineEdit* FormDialog::add_text(const char* name, const QString& label, const QString& text, const QString& hint) {
  auto* const field = new QLineEdit(text);
  field->setPlaceholderText(hint);
  connect(field, &QLineEdit::textChanged, this, &FormDialog::check);
  add(name, label, field);
  return field;
}

QSpinBox* FormDialog::add_number(const char* name, const QString& label, int value, const QString& none,
                                 const QString& unit) {
  auto* const field = new QSpinBox;
  field->setRange(0, 10'000'000);
  field->setSpecialValueText(none);
  field->setSuffix(unit);
  field->setValue(value);
  connect(field, &QSpinBox::valueChanged, this, &FormDialog::check);
  add(name, label, field);
  return field;
}

QComboBox* FormDialog::add_choice(const char* name, const QString& label, const QStringList& choices, bool editable) {
  auto* const field = new QComboBox;
  field->setEditable(editable);
  field->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  field->setMinimumContentsLength(20);
  field->addItems(choices);
  connect(field, &QComboBox::currentTextChanged, this, &FormDialog::check);
  add(name, label, field);
  return field;
}

QCheckBox* FormDialog::add_switch(const char* name, const QString& label) {
  auto* const field = new QCheckBox(label);
  connect(field, &QCheckBox::toggled, this, &FormDialog::check);
  add(name, label, field);
  return field;
}

void FormDialog::show_with(std::function<std::string()> command) {
  command_ = std::move(command);
  check();
  open();
}

void FormDialog::check() {
  if (!command_) return;
  const std::optional<Failure> fault = failure_of([this] { preview_->setText("$ " + to_qt(command_())); });
  if (fault) preview_->setText(fault->message);
  send_->setEnabled(!fault);
}

Seconds FormDialog::duration_in(const QLineEdit& field) {
  const std::optional<Seconds> duration = parse_duration(trimmed(field.text().toStdString()));
  if (!duration || *duration == never)
    throw InputError({},
                     field.accessibleName().toStdString() + ": write a time with its unit, such as 30min, 2h or 1d");
  return *duration;
}

}  // namespace twinrack::gui
