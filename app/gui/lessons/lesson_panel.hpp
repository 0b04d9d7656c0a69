#pragma once

#include <QWidget>
#include <memory>

#include "app/gui/core/session.hpp"
#include "model/lessons/lesson_player.hpp"

class QLabel;
class QProgressBar;
class QPushButton;
class QStackedWidget;

namespace twinrack::gui {

class PageView;
class TerminalPanel;

/// Plays the open scene's lesson, or lists the bundled lessons if it has none. The player sits between the terminal and
/// its Shell, so each button only sends the terminal a word that the student could have typed.
class LessonPanel : public QWidget {
  Q_OBJECT

public:
  LessonPanel(Session& session, TerminalPanel& terminal, QAction* projector);

  /// As it is shown. It has no steps while no lesson is open.
  const lessons::Page& page() const { return page_; }

Q_SIGNALS:
  /// A lesson was chosen, but the open scene may have edits that are worth saving.
  void wanted(const twinrack::SceneOptions& scene);
  void started();

private:
  class Course;

  QWidget* build_list();
  QWidget* build_player(QAction* projector);
  void choose(const std::filesystem::path& file);
  void forget_lesson();
  void look_for_lesson();
  void start(lessons::Lesson lesson);
  void send(const QString& word);
  void follow_clock();
  void show_page();

  Session& session_;
  TerminalPanel& terminal_;
  std::shared_ptr<Course> course_;
  lessons::Page page_;
  QObject* reading_ = nullptr;  ///< Deleting it drops the lesson that is being read.
  std::unique_ptr<Unsettled> starting_;

  QStackedWidget* pages_;
  PageView* view_;
  QLabel *fault_, *title_, *step_;
  QProgressBar* progress_;
  QPushButton* next_ = nullptr;
};

}  // namespace twinrack::gui
