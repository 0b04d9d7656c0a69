#pragma once

#include <QPointer>
#include <QTemporaryDir>
#include <QWidget>

#include "app/gui/charts/chart_widget.hpp"
#include "app/gui/core/session.hpp"
#include "app/gui/hardware/timings.hpp"

class QLabel;
class QProgressBar;
class QPushButton;
class QTableWidget;

namespace twinrack::gui {

/// The model against this machine: `twinrack calibrate` and kernels in the loop, as predicted against measured times.
class HardwareView : public QWidget {
  Q_OBJECT

public:
  explicit HardwareView(Session& session);

protected:
  void showEvent(QShowEvent* event) override;

private:
  /// Runs `twinrack ARGUMENTS`, and gives its output to `done`.
  void run_tool(const QStringList& arguments, const std::function<void(const QByteArray&)>& done);
  void calibrate();
  void run_kernels();
  void save_platform();
  void begin(QObject* work, const QString& status);
  void end(const QString& status);
  void show_timings();
  QString platform_file() const { return folder_->filePath("this-machine.yaml"); }

  Session& session_;
  std::optional<QTemporaryDir> folder_;
  bool is_calibrated_ = false;
  QString notes_;  ///< What calibrate warned of.
  std::vector<Timing> checked_, in_the_loop_;
  QPointer<QObject> work_;
  QPushButton *calibrate_, *kernels_, *save_, *cancel_;
  QLabel* status_;
  QProgressBar* progress_;
  ChartWidget* chart_;
  QTableWidget* table_;
};

}  // namespace twinrack::gui
