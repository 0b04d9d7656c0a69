#pragma once

#include <QAbstractButton>
#include <QApplication>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QTest>

#include "app/gui/cluster/cluster_view.hpp"
#include "app/gui/core/canvas.hpp"
#include "app/gui/core/widgets.hpp"
#include "app/gui/window/main_window.hpp"
#include "tests/support/test_files.hpp"
#include "tests/support/twinrack_process.hpp"

namespace twinrack::test {

/// The real window, with a user's hands.
struct Window : gui::MainWindow {
  explicit Window(const char* program = "twinrack") : MainWindow(gui::to_qt((bin_dir() / program).string())) {
    QApplication::setStyle("Fusion");
    connect(&session(), &gui::Session::failed, this, [this] { ++failures_; });
    resize(1366, 768);
    show();
  }

  /// Whether the run arrived.
  bool load(const SceneOptions& scene) {
    session().open(scene);
    return await();
  }
  /// Until all work has ended and all is drawn. Whether nothing failed since the last call.
  bool await() {
    constexpr int patience_ms = 200'000;
    do {
      if (!QTest::qWaitFor([&] { return !session().busy(); }, patience_ms)) return false;
      gui::settle(*this);
    } while (session().busy());
    // With no window manager, nothing gives the keys back when a dialog closes.
    if (QApplication::activeModalWidget() == nullptr) {
      activateWindow();
      if (!QTest::qWaitForWindowActive(this)) return false;
    }
    return std::exchange(failures_, 0) == 0;
  }
  void pause_at(Seconds moment) {
    state().set_playing(false);
    state().seek(moment);
  }

  /// The one of that name that is seen.
  template <class Widget = QWidget>
  Widget& part(const QString& name = {}) const {
    for (Widget* found : findChildren<Widget*>(name)) {
      if (found->isVisible()) return *found;
    }
    qFatal("nothing named '%s' is visible", qPrintable(name));
  }
  void press(Qt::Key key, Qt::KeyboardModifiers with = {}) { QTest::keyClick(windowHandle(), key, with); }
  void click(const QString& button) { QTest::mouseClick(&part<QAbstractButton>(button), Qt::LeftButton); }
  void click(QWidget& view, QPointF point) { QTest::mouseClick(&view, Qt::LeftButton, {}, point.toPoint()); }
  void point(QWidget& view, QPointF at) { QTest::mouseMove(windowHandle(), view.mapTo(this, at.toPoint())); }
  /// Replaces what a field holds.
  void type(const QString& field, const QString& text) {
    QWidget& editor = part(field);
    editor.setFocus();
    QTest::keyClick(&editor, Qt::Key_A, Qt::ControlModifier);
    text.isEmpty() ? QTest::keyClick(&editor, Qt::Key_Backspace) : QTest::keyClicks(&editor, text);
  }
  void enter(const QString& field, const QString& text) {
    type(field, text);
    QTest::keyClick(&part(field), Qt::Key_Return);
  }
  /// Answers the file dialog that is open, or about to.
  void choose(const std::filesystem::path& file) {
    QCoreApplication::processEvents();
    enter("fileNameEdit", gui::to_qt(file.string()));
    QCoreApplication::processEvents();
  }
  std::string text(const QString& label) const { return part<QLabel>(label).text().toStdString(); }
  const Run& run() { return state().run()->run(); }
  void click_node(const char* name) {
    const gui::Picture shown = part<gui::ClusterView>().picture();
    click(part<gui::ClusterView>(), shown.face(shown.cluster().find_node(name).value_or(0)).title.center());
  }
  void drop(const std::vector<std::filesystem::path>& files) {
    QList<QUrl> urls;
    for (const auto& file : files) urls << QUrl::fromLocalFile(gui::to_qt(file.string()));
    QMimeData carried;
    carried.setUrls(urls);
    QDragEnterEvent entering({300, 300}, Qt::CopyAction, &carried, Qt::LeftButton, {});
    QDropEvent dropping({300, 300}, Qt::CopyAction, &carried, Qt::LeftButton, {});
    QApplication::sendEvent(this, &entering);
    QApplication::sendEvent(this, &dropping);
  }
  void answer(QMessageBox::StandardButton button) {
    QTest::mouseClick(part<QMessageBox>().button(button), Qt::LeftButton);
    QCoreApplication::processEvents();
  }

private:
  int failures_ = 0;
};

/// All that happens, as `twinrack ARGUMENTS --out check` saves it.
inline std::string saved_run(const Scratch& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--out", "check"});
  const Finished finished = run_twinrack(folder.path(), arguments);
  return finished.status == 0 ? contents(folder.path("check/run.msgpack")) : finished.err;
}

}  // namespace twinrack::test
