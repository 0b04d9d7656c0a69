#include "app/gui/hardware/hardware_view.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTableWidget>

#include <fmt/core.h>

#include "app/gui/core/widgets.hpp"
#include "model/analysis/statistics.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/calibration/calibrated_platform.hpp"
#include "model/formats/own_file.hpp"
#include "model/formats/text_file.hpp"
#include "model/work/kernels.hpp"

namespace twinrack::gui {
namespace {

QString error_summary(const std::vector<Timing>& timings) {
  // Statistics are kept in seconds, but any number has a median.
  std::vector<Seconds> errors;
  errors.reserve(timings.size());
  for (const Timing& timing : timings) errors.push_back({std::abs(timing.error())});
  const Statistics statistics = statistics_of(std::move(errors)).value_or(Statistics{});
  return to_qt(fmt::format("Median error {} over {}; the largest is {}.", percent(statistics.median.value),
                           counted(std::ssize(timings), "case"), percent(statistics.max.value)));
}

}  // namespace

HardwareView::HardwareView(Session& session)
    : session_(session),
      calibrate_(new_push_button("calibrate", "Calibrate and check", this, [this] { calibrate(); })),
      kernels_(new_push_button("run-kernels", "Run kernels in the loop", this, [this] { run_kernels(); })),
      save_(new_push_button("save-platform", "Save as a platform…", this, [this] { save_platform(); })),
      cancel_(new_push_button("stop-measuring", "Cancel", this, [this] { end("Cancelled."); })),
      status_(new_paragraph("hardware-status")),
      progress_(new QProgressBar),
      chart_(new ChartWidget(session.state())),
      table_(new QTableWidget(0, 4)) {
  setAccessibleName("Hardware");
  progress_->setAccessibleName("Measuring");
  progress_->setTextVisible(false);
  progress_->setMaximum(0);
  chart_->setObjectName("timings-chart");
  table_->setObjectName("timings");
  table_->setAccessibleName("Predicted and measured times");
  table_->setHorizontalHeaderLabels({"Kernel", "Predicted", "Measured", "Error"});
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->setShowGrid(false);
  table_->setAlternatingRowColors(true);
  table_->setTabKeyNavigation(false);
  auto* const buttons = new QHBoxLayout;
  for (QWidget* part : std::initializer_list<QWidget*>{calibrate_, kernels_, save_, cancel_}) buttons->addWidget(part);
  buttons->addWidget(progress_, 1);
  buttons->addStretch();
  auto* const results = new QHBoxLayout;
  results->addWidget(chart_, 1);
  results->addWidget(table_, 1);
  auto* const column = new QVBoxLayout(this);
  column->addLayout(buttons);
  column->addWidget(status_);
  column->addLayout(results, 1);
  end("Calibrating times nine kernels on this machine's cores and fits a model to them. The check then predicts other "
      "runs, and measures those. It takes a few minutes, and the machine should be otherwise idle.");
  for (const auto signal : {&ViewState::run_changed, &ViewState::look_changed})
    connect(&session.state(), signal, this, &HardwareView::show_timings);
}

void HardwareView::showEvent(QShowEvent* /*event*/) { show_timings(); }

void HardwareView::begin(QObject* work, const QString& status) {
  end(status);
  work_ = work;
  // The animation would take cores from the kernels.
  session_.state().set_playing(false);
  for (QWidget* button : {calibrate_, kernels_, save_}) button->setEnabled(false);
  cancel_->show();
  progress_->show();
}

void HardwareView::end(const QString& status) {
  if (work_) {
    work_->disconnect(this);
    work_->deleteLater();
  }
  status_->setText(status);
  calibrate_->setEnabled(true);
  kernels_->setEnabled(true);
  save_->setEnabled(is_calibrated_);
  cancel_->hide();
  progress_->hide();
  show_timings();
}

void HardwareView::run_tool(const QStringList& arguments, const std::function<void(const QByteArray&)>& done) {
  auto* const tool = new ToolRun(session_.program(), arguments, this);
  begin(tool, "Starting…");
  connect(tool, &ToolRun::said, this, [this](const QString& line) {
    status_->setText(line);
    if (line.startsWith("note: ")) notes_ += '\n' + line;
  });
  connect(tool, &ToolRun::failed, this, [this](const Failure& failure) { end(failure.message); });
  connect(tool, &ToolRun::finished, this, [this, done](const QByteArrayList& output) {
    if (const auto failure = failure_of([&] { done(output.join()); })) end(failure->message);
  });
}

void HardwareView::calibrate() {
  if (!folder_) folder_.emplace();
  notes_.clear();
  run_tool({"calibrate", "--out", platform_file()}, [this](const QByteArray& /*output*/) {
    is_calibrated_ = true;
    run_tool({"calibrate", "--check", "--json", "--platform", platform_file()}, [this](const QByteArray& output) {
      checked_ = timings_in_check(output.toStdString());
      end(error_summary(checked_) + " None of them was used in fitting." + notes_);
    });
  });
}

void HardwareView::run_kernels() {
  const SceneOptions scene{.scene = find_bundled(Bundled::Scene, "in-the-loop").value_or("in-the-loop").string(),
                           .platform = is_calibrated_ ? platform_file().toStdString() : ""};
  auto* const loader = new RunLoader(session_.program(), scene, nullptr, this);
  begin(loader, "Running the kernels of the scene in-the-loop…");
  connect(loader, &RunLoader::failed, this, [this](const Failure& failure) { end(failure.message); });
  connect(loader, &RunLoader::loaded, this, [this](const SharedRun& run) {
    in_the_loop_ = timings_in_run(run->run());
    QString status = in_the_loop_.empty() ? "No kernel ran to its end." : error_summary(in_the_loop_);
    if (!is_calibrated_)
      status += " These predictions are for assumed hardware: calibrate first to predict this machine.";
    for (const ProgramRecord& program : run->summary.in_the_loop) {
      if (!program.failure.empty()) status += '\n' + to_qt(measurement_text(program));
    }
    end(status);
  });
}

void HardwareView::save_platform() {
  const auto save = [this](const QString& file) {
    const auto failure = failure_of([&] {
      write_own_file(file.toStdString(), read_text_file(platform_file().toStdString()).text, calibrated_mark);
    });
    status_->setText(failure ? failure->message : "Saved " + file);
  };
  choose_file(this, FileChoice::Save, "Save this machine as a platform", "Platforms (*.yaml)", save,
              "this-machine.yaml");
}

void HardwareView::show_timings() {
  if (!isVisible()) return;
  const ViewState& state = session_.state();
  const std::array sets{
      TimingSet{"Check", checked_}, TimingSet{"In the loop", in_the_loop_},
      TimingSet{"This scene", state.run() ? timings_in_run(state.run()->run()) : std::vector<Timing>()}};
  chart_->set_chart(timings_chart(sets, state.theme()));
  table_->setRowCount(0);
  const auto add_row = [this](const std::array<std::string, 4>& cells) {
    const int row = table_->rowCount();
    table_->insertRow(row);
    for (int column = 0; column < std::ssize(cells); ++column) {
      table_->setItem(row, column, new QTableWidgetItem(to_qt(cells.at(column))));
      if (column > 0) table_->item(row, column)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    }
  };
  for (const TimingSet& set : sets) {
    for (const Timing& timing : set.timings) {
      add_row({timing.name, format_amount(timing.predicted.value, "s"), format_amount(timing.measured.value, "s"),
               fmt::format("{:+.1f}%", 100 * timing.error())});
    }
  }
  if (table_->rowCount() > 0) return;
  for (const KernelInfo& kernel : kernels())
    add_row({fmt::format("{}: {}", kernel.name, kernel.purpose), "–", "–", "–"});
}

}  // namespace twinrack::gui
