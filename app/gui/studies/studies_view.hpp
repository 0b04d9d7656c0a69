#pragma once

#include <QPointer>
#include <QWidget>

#include "app/gui/studies/study_job.hpp"

class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QScrollArea;
class QSpinBox;
class QToolButton;

namespace twinrack::gui {

/// Runs a diagnosis, a comparison, a sweep or a plan, and shows its report.
class StudiesView : public QWidget {
  Q_OBJECT

public:
  explicit StudiesView(Session& session);

  /// Adds a study file to the choices, and runs it.
  void open_study(const QString& file);
  void open_result(const QString& folder);
  void save_report(const QString& file, bool anonymise);
  qint64 process_id() const { return job_ ? job_->process_id() : 0; }

Q_SIGNALS:
  /// The user wants to watch a variant. Once the session has opened this scene, the variant becomes its what-if.
  void scene_wanted(const twinrack::SceneOptions& scene);
  void variant_applied();

protected:
  void showEvent(QShowEvent* event) override;

private:
  QWidget* new_bar();
  void list_bundled_studies();
  void follow_run();
  void run_or_cancel();
  StudyJob& begin_job();
  void end_job(const QString& status);
  void show_progress(int done, int total, int seconds_left, const QString& stage);
  void show_findings();
  void apply_variant();
  void update_controls();

  Session& session_;
  QPointer<StudyJob> job_;
  std::optional<Findings> findings_;
  std::optional<std::pair<SceneOptions, Supposition>> to_watch_;
  bool has_listed_ = false;
  /// Until something else is asked for, the page is the diagnosis of whichever run is open.
  bool follows_run_ = true;
  std::weak_ptr<const RunData> diagnosed_;
  QComboBox* choices_ = nullptr;
  QSpinBox* replicas_ = nullptr;
  QPushButton* run_ = nullptr;
  QToolButton *variants_ = nullptr, *save_ = nullptr;
  QProgressBar* progress_;
  QLabel* status_;
  QScrollArea* page_;
};

}  // namespace twinrack::gui
