#include "app/gui/studies/studies_view.hpp"

#include <QComboBox>
#include <QFileInfo>
#include <QLabel>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QSpinBox>
#include <QToolButton>
#include <QVBoxLayout>

#include "app/gui/core/widgets.hpp"
#include "app/gui/studies/report_page.hpp"
#include "model/base/quantity_text.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/own_file.hpp"
#include "model/formats/scene_output.hpp"
#include "model/report/html.hpp"
#include "model/study/files/study_reader.hpp"

namespace twinrack::gui {
namespace {

/// The first choices. Those after them are studies, with their file or name as data.
enum FixedChoice : std::uint8_t { DiagnoseRun, CompareWhatIf };

constexpr std::size_t most_variants_offered = 40;

}  // namespace

StudiesView::StudiesView(Session& session)
    : session_(session),
      progress_(new QProgressBar),
      status_(new_paragraph("study-status", "Choose a question, and press Run.")),
      page_(new QScrollArea) {
  setObjectName("studies");
  progress_->setObjectName("study-progress");
  progress_->setAccessibleName("Progress of the study");
  progress_->setTextVisible(false);
  status_->setMargin(session.state().theme().em / 2);
  page_->setWidgetResizable(true);
  page_->setFrameShape(QFrame::NoFrame);
  page_->setAccessibleName("The study's report");
  page_->setBackgroundRole(QPalette::Base);
  auto* const column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(new_bar());
  column->addWidget(progress_);
  column->addWidget(status_);
  column->addWidget(page_, 1);
  connect(&session, &Session::opened, this, &StudiesView::apply_variant);
  connect(&session.state(), &ViewState::run_changed, this, &StudiesView::follow_run);
  connect(&session.state(), &ViewState::look_changed, this, [this, em = 0]() mutable {
    if (std::exchange(em, session_.state().theme().em) == session_.state().theme().em || !findings_) return;
    const int position = page_->verticalScrollBar()->value();
    page_->setWidget(new_report_page(session_.state(), findings_->report));
    page_->verticalScrollBar()->setValue(position);
  });
  update_controls();
}

QWidget* StudiesView::new_bar() {
  choices_ = new QComboBox;
  choices_->setObjectName("study-choice");
  choices_->setAccessibleName("Question");
  choices_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  choices_->addItems({"What is this run's bottleneck?", "Is the what-if really better?"});
  connect(choices_, &QComboBox::currentIndexChanged, this, &StudiesView::update_controls);
  replicas_ = new QSpinBox;
  replicas_->setObjectName("study-replicas");
  replicas_->setAccessibleName("Replicas");
  replicas_->setToolTip("How often to simulate each variant. More give narrower intervals.");
  replicas_->setRange(0, study::most_replicas);
  replicas_->setSuffix(" replicas");
  replicas_->setSpecialValueText("usual replicas");
  run_ = new_push_button("study-run", "Run", this, [this] { run_or_cancel(); });

  auto* const open = new QMenu(this);
  open->addAction("A study file…", this, [this] {
    choose_file(this, FileChoice::Open, "Run a study", "Studies (*.yaml *.yml)",
                [this](const QString& file) { open_study(file); });
  });
  open->addAction("A folder of results…", this, [this] {
    choose_file(this, FileChoice::Folder, "Open results", {}, [this](const QString& folder) { open_result(folder); });
  });
  auto* const save = new QMenu(this);
  for (const bool anonymise : {false, true}) {
    save->addAction(anonymise ? "Without names…" : "With names…", this, [this, anonymise] {
      choose_file(
          this, FileChoice::Save, "Save the report", "Web pages (*.html)",
          [this, anonymise](const QString& file) { save_report(file, anonymise); }, "report.html");
    });
  }
  variants_ = new_tool_button("study-variants", "Watch", new QMenu(this));
  variants_->setToolTip("Open the study's scene, with one variant as the what-if");
  save_ = new_tool_button("study-save", "Save report", save);

  auto* const bar = new QWidget;
  auto* const row = new QHBoxLayout(bar);
  row->addWidget(choices_, 1);
  for (QWidget* const control :
       std::initializer_list<QWidget*>{replicas_, run_, new_tool_button("study-open", "Open", open), variants_, save_})
    row->addWidget(control);
  return bar;
}

void StudiesView::showEvent(QShowEvent* /*event*/) {
  if (!std::exchange(has_listed_, true)) list_bundled_studies();
  follow_run();
}

void StudiesView::follow_run() {
  const SharedRun& run = session_.state().run();
  if (follows_run_ && isVisible() && run && run != diagnosed_.lock()) {
    begin_job().diagnose(run);
    diagnosed_ = run;
    follows_run_ = true;
  }
  update_controls();
}

void StudiesView::list_bundled_studies() {
  const auto read_titles = [] {
    std::vector<std::pair<std::string, std::string>> studies;
    for (const std::string& name : bundled_names(Bundled::Study)) {
      const std::string file = *find_bundled(Bundled::Study, name);
      const study::Study bundled = study::read_study({.scene = file});
      studies.emplace_back((bundled.axes.empty() ? "Plan: " : "Sweep: ") + bundled.title, file);
    }
    std::ranges::sort(studies);
    return studies;
  };
  in_background(this, read_titles, [this](const auto& studies) {
    if (!studies.value) return status_->setText(studies.failure.message);
    for (const auto& [title, file] : *studies.value)
      choices_->addItem(QString::fromStdString(title), QString::fromStdString(file));
  });
}

void StudiesView::open_study(const QString& file) {
  if (choices_->findData(file) < 0) choices_->addItem(QFileInfo(file).fileName(), file);
  choices_->setCurrentIndex(choices_->findData(file));
  begin_job().run_study(file.toStdString(), replicas_->value());
}

void StudiesView::open_result(const QString& folder) { begin_job().open_result(folder.toStdString()); }

void StudiesView::run_or_cancel() {
  if (job_) {
    end_job(choices_->currentIndex() > CompareWhatIf ? "Cancelled. Run goes on from where it stopped." : "Cancelled.");
  } else if (choices_->currentIndex() == DiagnoseRun) {
    follows_run_ = true;
    diagnosed_.reset();
    follow_run();
  } else if (choices_->currentIndex() > CompareWhatIf) {
    open_study(choices_->currentData().toString());
  } else if (session_.what_if().empty()) {
    end_job("There is no what-if yet. Change something under “What if…” first.");
  } else {
    std::string change;
    for (const Supposition& part : session_.what_if()) change += (change.empty() ? "" : ", ") + part.label;
    begin_job().compare(session_.baseline_options(), session_.options(), change, replicas_->value());
  }
}

StudyJob& StudiesView::begin_job() {
  end_job("Starting…");
  follows_run_ = false;
  job_ = new StudyJob(session_.program(), this);
  connect(job_, &StudyJob::progressed, this, &StudiesView::show_progress);
  connect(job_, &StudyJob::failed, this,
          [this](const Failure& failure) { end_job("This failed: " + failure.message); });
  connect(job_, &StudyJob::found, this, [this](const Findings& findings) {
    findings_ = findings;
    show_findings();
    end_job({});
  });
  progress_->setRange(0, 0);
  update_controls();
  return *job_;
}

void StudiesView::end_job(const QString& status) {
  if (job_) {
    job_->disconnect(this);
    std::exchange(job_, nullptr)->deleteLater();
  }
  status_->setText(status);
  update_controls();
}

void StudiesView::show_progress(int done, int total, int seconds_left, const QString& stage) {
  progress_->setRange(0, total);
  progress_->setValue(done);
  QString text = stage.left(1).toUpper() + stage.mid(1) + QString(": %1 of %2 simulations").arg(done).arg(total);
  if (seconds_left > 0)
    text += ", about " + QString::fromStdString(format_duration(Seconds{1.0 * seconds_left})) + " left";
  status_->setText(text);
}

void StudiesView::show_findings() {
  page_->setWidget(new_report_page(session_.state(), findings_->report));
  variants_->menu()->clear();
  for (const Supposition& variant :
       std::span(findings_->variants).first(std::min(findings_->variants.size(), most_variants_offered))) {
    variants_->menu()->addAction(without_mnemonics(QString::fromStdString(variant.label)), this, [this, variant] {
      to_watch_ = {findings_->scene, variant};
      Q_EMIT scene_wanted(findings_->scene);
    });
  }
}

void StudiesView::apply_variant() {
  const auto wanted = std::exchange(to_watch_, std::nullopt);
  if (!wanted || arguments_of(wanted->first) != arguments_of(session_.scene())) return;
  session_.suppose(QString::fromStdString(wanted->second.label), {wanted->second});
  Q_EMIT variant_applied();
}

void StudiesView::save_report(const QString& file, bool anonymise) {
  const auto write = [arrange = findings_->arrange, file, anonymise] {
    write_own_file(file.toStdString(), report::to_html(arrange({.anonymise = anonymise})), report::html_mark);
    return file;
  };
  in_background(this, write, [this](const Outcome<QString>& saved) {
    status_->setText(saved.value ? "Saved as " + *saved.value : "Not saved: " + saved.failure.message);
    update_controls();
  });
}

void StudiesView::update_controls() {
  const bool is_diagnosis = choices_->currentIndex() == DiagnoseRun;
  run_->setText(job_ ? "Cancel" : "Run");
  run_->setAccessibleName(run_->text());
  run_->setEnabled(job_ || !is_diagnosis || session_.state().run());
  choices_->setEnabled(!job_);
  replicas_->setEnabled(!job_ && !is_diagnosis);
  progress_->setVisible(job_ != nullptr);
  status_->setVisible(!status_->text().isEmpty());
  variants_->setEnabled(findings_ && !findings_->variants.empty());
  save_->setEnabled(findings_.has_value());
}

}  // namespace twinrack::gui
