#include "app/gui/what_if/what_if_form.hpp"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QStyle>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/widgets.hpp"
#include "model/base/text.hpp"
#include "model/formats/scene_source.hpp"
#include "model/workload/generator.hpp"

namespace twinrack::gui {
namespace {

SceneDemand demand_of(const SceneOptions& scene) {
  SceneDemand demand;
  // A run folder opens even if its scene no longer does.
  failure_of([&] {
    const SceneSource source = read_scene_source(scene);
    const Field workload = source["workload"];
    demand.has_accounts = static_cast<bool>(source["accounts"]);
    if (!workload["log"] && (workload["load"] || workload["duration"] || workload["jobs"]))
      demand.load = workload["load"].number(0, 100).value_or(GeneratorSettings{}.load);
  });
  return demand;
}

}  // namespace

WhatIfForm::WhatIfForm(Session& session)
    : session_(session),
      subject_(new QComboBox),
      form_(new QFormLayout),
      hint_(with_role(new_paragraph("hint"), "quiet")) {
  constexpr int across = 3;
  auto* const sections = new QGridLayout;
  sections->setSpacing(2);
  for (int i = 0; i < std::ssize(what_if_sections); ++i) {
    const std::string_view section = what_if_sections.at(i);
    QToolButton* const button =
        new_tool_button("section-" + to_qt(section).toLower().replace(' ', '-'), to_qt(section));
    button->setProperty("role", "section");
    button->setCheckable(true);
    button->setAutoExclusive(true);
    button->setChecked(section == section_);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(button, &QToolButton::toggled, this, [this, section](bool on) {
      if (!on) return;
      section_ = section;
      show_section();
    });
    sections->addWidget(button, i / across, i % across);
  }
  subject_->setObjectName("subject");
  subject_->setAccessibleName("Which one");
  subject_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  auto* const column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addLayout(sections);
  column->addWidget(subject_);
  column->addLayout(form_);
  column->addWidget(hint_);
  form_->setVerticalSpacing(4);

  connect(subject_, &QComboBox::currentIndexChanged, this, &WhatIfForm::show_rows);
  connect(&session, &Session::edits_changed, this, &WhatIfForm::show_values);
  connect(&session, &Session::scene_changed, this, [this] {
    is_stale_ = true;
    if (isVisible()) read_baseline();
  });
}

void WhatIfForm::showEvent(QShowEvent* /*event*/) { read_baseline(); }

void WhatIfForm::read_baseline() {
  const ViewState& state = session_.state();
  if (!state.run() || !std::exchange(is_stale_, false)) return;
  task_.start(
      [run = state.baseline() ? state.baseline() : state.run(), scene = session_.scene()] {
        const SceneDemand demand = demand_of(scene);
        return std::pair(what_if_fields(run->run(), demand), demand);
      },
      [this](std::pair<std::vector<WhatIfField>, SceneDemand> read) {
        // The editors point into the old list until they are gone.
        const std::vector<WhatIfField> old = std::exchange(fields_, std::move(read.first));
        demand_ = read.second;
        show_section();
      });
}

void WhatIfForm::show_section() {
  QStringList subjects;
  for (const WhatIfField& field : fields_) {
    if (field.section == section_ && !field.subject.empty() &&
        (subjects.empty() || subjects.back() != to_qt(field.subject)))
      subjects << to_qt(field.subject);
  }
  const char* const kind = section_ == "Nodes" ? "Node group " : section_ == "Limits" ? "QOS " : "Partition ";
  const QSignalBlocker quiet(subject_);
  const QString before = subject_->currentText();
  subject_->clear();
  for (const QString& subject : subjects) subject_->addItem(kind + subject, subject);
  subject_->setCurrentText(before);
  subject_->setVisible(!subjects.empty());
  show_rows();
}

void WhatIfForm::show_rows() {
  // Removing an editor that has the focus would enter its value.
  for (const Row& row : std::exchange(rows_, {})) row.label->buddy()->blockSignals(true);
  while (form_->rowCount() > 0) form_->removeRow(0);
  const std::string subject = subject_->currentData().toString().toStdString();
  for (const WhatIfField& field : fields_) {
    if (field.section == section_ && field.subject == subject) add_row(field);
  }
  QWidget* before = subject_;
  for (const Row& row : rows_) setTabOrder(std::exchange(before, row.label->buddy()), row.label->buddy());
  const ViewState& state = session_.state();
  hint_->setText(
      state.run() ? to_qt(section_hint(section_, (state.baseline() ? state.baseline() : state.run())->run(), demand_))
                  : "");
  hint_->setVisible(!hint_->text().isEmpty());
  show_values();
}

void WhatIfForm::add_row(const WhatIfField& field) {
  Row row{&field, new_label("label-" + to_qt(field.id), to_qt(field.label))};
  QWidget* editor = nullptr;
  if (field.kind == WhatIfField::Kind::Number) {
    auto* const box = new QDoubleSpinBox;
    box->setDecimals(field.decimals);
    box->setRange(field.least, field.most);
    box->setSingleStep(field.step);
    box->setSuffix(to_qt(field.unit));
    box->setSpecialValueText(to_qt(field.none));
    box->setKeyboardTracking(false);
    connect(box, &QDoubleSpinBox::valueChanged, this,
            [this, &field](double value) { enter(field, field.number_text(value)); });
    row.show = [box](const std::string& value) { box->setValue(to_number<double>(value).value_or(0)); };
    editor = box;
  } else if (field.kind == WhatIfField::Kind::Choice) {
    auto* const box = new QComboBox;
    for (const std::string& choice : field.choices) box->addItem(to_qt(choice));
    connect(box, &QComboBox::currentIndexChanged, this,
            [this, &field](int index) { enter(field, field.choices.at(index)); });
    row.show = [box](const std::string& value) { box->setCurrentText(to_qt(value)); };
    editor = box;
  } else {
    auto* const line = new QLineEdit;
    line->setMaxLength(std::numeric_limits<int>::max());
    connect(line, &QLineEdit::editingFinished, this,
            [this, &field, line] { enter(field, line->text().trimmed().toStdString()); });
    row.show = [line](const std::string& value) { line->setText(to_qt(value)); };
    editor = line;
  }
  editor->setObjectName(to_qt(field.id));
  editor->setAccessibleName(to_qt(field.label));
  editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  editor->setMinimumWidth(8 * session_.state().theme().em);
  row.label->setBuddy(editor);
  form_->addRow(row.label, editor);
  rows_.push_back(std::move(row));
}

FormValues WhatIfForm::values() const {
  FormValues all;
  for (const WhatIfField& field : fields_) all[field.id] = field.original;
  for (const Supposition& part : session_.what_if()) all[part.field] = part.value;
  return all;
}

void WhatIfForm::show_values() {
  if (rows_.empty()) return;
  const FormValues all = values();
  for (const Row& row : rows_) {
    const std::string& value = all.at(row.field->id);
    const QSignalBlocker quiet(row.label->buddy());
    row.show(value);
    row.label->setProperty("changed", value != row.field->original);
    row.label->style()->polish(row.label);
  }
}

void WhatIfForm::enter(const WhatIfField& field, const std::string& value) {
  FormValues all = values();
  all[field.id] = value;
  std::vector<Supposition> what_if;
  for (const WhatIfField& each : fields_) {
    if (const std::string& entered = all.at(each.id); entered != each.original)
      what_if.push_back({each.id, entered, each.describe(entered), each.settings(all)});
  }
  std::ranges::copy_if(session_.what_if(), std::back_inserter(what_if), [&](const Supposition& part) {
    return std::ranges::count(fields_, part.field, &WhatIfField::id) == 0;
  });
  session_.suppose(to_qt("Change " + lowered(field.label) + (field.subject.empty() ? "" : " of " + field.subject)),
                   std::move(what_if));
}

}  // namespace twinrack::gui
