#include "app/gui/window/documents.hpp"

#include <QAbstractButton>
#include <QDir>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QProgressDialog>
#include <utility>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/widgets.hpp"
#include "model/formats/input_kind.hpp"
#include "model/formats/open_run.hpp"
#include "model/formats/scene_source.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack::gui {

OpenedFiles understand_files(const QStringList& files, const SceneOptions& scene) {
  SceneOptions given;
  OpenedFiles opened;
  for (const QString& file : files) {
    const QFileInfo info(file);
    // Any file of a run stands for the run.
    const bool is_in_run =
        is_run_folder(info.absolutePath().toStdString()) && info.fileName() != to_qt(run_file::scene);
    const std::string path = (is_in_run && !info.isDir() ? info.absolutePath() : info.absoluteFilePath()).toStdString();
    const std::optional<TextFile> text = info.isDir() || is_in_run ? std::nullopt : std::optional(read_input(path));
    const InputKind kind = text ? kind_of(*text) : InputKind::Scene;
    if (text && kind == InputKind::Scene && is_study(parse_yaml(text->text, text->at().file)))
      return {.study = to_qt(path)};
    switch (kind) {
      case InputKind::Platform: given.platform = path; break;
      case InputKind::Log: given.workload = path; break;
      case InputKind::Accounts: given.accounts.push_back(path); break;
      case InputKind::Script: opened.script = to_qt(path); break;
      default: given.scene = path;
    }
  }
  if (argument_list(given).empty()) return opened;
  if (given.scene.empty() && given.platform.empty() && given.workload.empty()) {
    opened.scene = scene;
    opened.scene->accounts = given.accounts;
    return opened;
  }
  if (given.scene.empty() && scene.scene.empty()) {
    if (given.platform.empty()) std::tie(given.platform, given.policy) = std::tie(scene.platform, scene.policy);
    if (given.workload.empty()) std::tie(given.workload, given.columns) = std::tie(scene.workload, scene.columns);
    if (given.accounts.empty() && given.platform == scene.platform) given.accounts = scene.accounts;
  }
  opened.scene = given;
  return opened;
}

Documents::Documents(Session& session, QWidget* window) : QObject(window), session_(session), window_(window) {
  connect(&session, &Session::opened, this, [this] {
    saved_as_.clear();
    const SceneOptions& scene = session_.scene();
    QStringList files;
    for (const std::string& name : {scene.scene, scene.platform, scene.workload}) files << to_qt(name);
    for (const std::string& name : scene.accounts) files << to_qt(name);
    remember(files);
  });
  connect(&session, &Session::saved, this, [this](const QString& file) {
    remember({saved_as_ = file});
    if (after_saving_) std::exchange(after_saving_, {})();
  });
  connect(&session, &Session::failed, this, [this] { after_saving_ = {}; });
}

void Documents::remember(const QStringList& files) {
  constexpr int most = 8;
  QStringList found;
  for (const QString& file : files) {
    if (QFileInfo::exists(file)) found << QFileInfo(file).absoluteFilePath();
  }
  if (found.empty()) return;
  recent_.removeAll(found);
  recent_.prepend(found);
  recent_ = recent_.mid(0, most);
}

void Documents::list_recent_in(QMenu& menu) {
  menu.clear();
  for (const QStringList& files : recent_) {
    QStringList names;
    for (const QString& file : files) names << QFileInfo(file).dir().dirName() + '/' + QFileInfo(file).fileName();
    menu.addAction(without_mnemonics(names.join(" + ").simplified()), this, [this, files] { open_files(files, {}); });
  }
  if (recent_.empty()) menu.addAction("None yet")->setEnabled(false);
}

void Documents::open(const SceneOptions& scene) {
  when_edits_are_safe([this, scene] { session_.open(scene); });
}

void Documents::open_files(const QStringList& files, const SceneOptions& on_top_of) {
  in_background(
      this, [=] { return understand_files(files, on_top_of); },
      [this](const Outcome<OpenedFiles>& opened) {
        if (!opened.value) return Q_EMIT said(opened.failure.message);
        if (opened.value->scene) return open(*opened.value->scene);
        if (!opened.value->study.isEmpty()) Q_EMIT study_opened(opened.value->study);
        if (!opened.value->script.isEmpty()) Q_EMIT script_opened(opened.value->script);
      });
}

void Documents::save(bool ask_for_name, const std::function<void()>& then) {
  if (!session_.state().run()) return;
  const auto save_as = [this, then](const QString& file) {
    after_saving_ = then;
    session_.save(file);
  };
  if (!ask_for_name && !saved_as_.isEmpty()) return save_as(saved_as_);
  choose_file(window_, FileChoice::Save, "Save the scene", "Scenes (*.yaml)", save_as, "my-scene.yaml");
}

void Documents::save_run() {
  if (!session_.state().run()) return;
  choose_file(
      window_, FileChoice::Save, "Save the run as a folder", {},
      [this](const QString& folder) {
        auto* const progress = new QProgressDialog("Saving the run…", "Cancel", 0, 0, window_);
        auto* const tool = new ToolRun(
            session_.program(),
            QStringList{"run", "--out", folder} + argument_list(session_.with_measurements(session_.options())),
            progress);
        connect(progress, &QProgressDialog::canceled, progress, &QObject::deleteLater);
        connect(tool, &ToolRun::finished, this, [=, this] {
          progress->deleteLater();
          remember({folder});
        });
        connect(tool, &ToolRun::failed, this, [=, this](const Failure& failure) {
          progress->deleteLater();
          Q_EMIT said(failure.message);
        });
        progress->show();
      },
      "my-run");
}

void Documents::when_edits_are_safe(const std::function<void()>& then) {
  if (!session_.has_unsaved_edits()) return then();
  auto* const question = new QMessageBox(QMessageBox::Question, "Unsaved changes", "Save what you changed as a scene?",
                                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
  question->setAttribute(Qt::WA_DeleteOnClose);
  question->setDefaultButton(QMessageBox::Save);
  connect(
      question->button(QMessageBox::Save), &QAbstractButton::clicked, this, [=, this] { save(false, then); },
      Qt::QueuedConnection);
  connect(question->button(QMessageBox::Discard), &QAbstractButton::clicked, this, then, Qt::QueuedConnection);
  question->open();
}

}  // namespace twinrack::gui
