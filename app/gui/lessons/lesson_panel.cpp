#include "app/gui/lessons/lesson_panel.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <QStackedWidget>
#include <QTimer>
#include <QToolButton>
#include <mutex>
#include <utility>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/widgets.hpp"
#include "app/gui/lessons/page_view.hpp"
#include "app/gui/terminal/terminal_panel.hpp"
#include "model/formats/bundled.hpp"

namespace twinrack::gui {
namespace {

struct ListedLesson {
  QString name, label;
  std::filesystem::path file;
};

const std::vector<ListedLesson>& listed_lessons() {
  static const std::vector<ListedLesson> all = [] {
    std::vector<ListedLesson> found;
    for (const std::string& name : bundled_names(Bundled::Lesson)) {
      const std::filesystem::path file = *find_bundled(Bundled::Lesson, name);
      // A broken file is listed by its name, and says what is wrong when it is opened.
      std::string title = name;
      failure_of([&] { title = lessons::lesson_title(file); });
      found.push_back(
          {to_qt(name), QString("%1. %2").arg(found.size() + 1).arg(without_mnemonics(to_qt(title))), file});
    }
    return found;
  }();
  return all;
}

}  // namespace

/// The player, which the terminal's thread drives, and a copy of its page for this one.
class LessonPanel::Course {
public:
  explicit Course(lessons::Lesson lesson) : player_(std::move(lesson)) {}

  Reply enter(Shell& shell, std::string_view line) {
    auto [reply, said] = player_.enter(shell, line);
    const std::lock_guard lock(mutex_);
    if (line == "restart") {
      reply.clears = true;
    } else if (line == "retry") {
      reply.printed.push_back({shell.now(), "note: the cluster is back at the start of this step\n"});
    } else if (player_.page() == page_ && !said.empty() && said != page_.remark) {
      // It leaves no mark on the page, like "No question is open".
      reply.printed.push_back({shell.now(), said + '\n'});
    }
    page_ = player_.page();
    return reply;
  }

  lessons::Page page() const {
    const std::lock_guard lock(mutex_);
    return page_;
  }

private:
  lessons::LessonPlayer player_;
  mutable std::mutex mutex_;
  lessons::Page page_;
};

LessonPanel::LessonPanel(Session& session, TerminalPanel& terminal, QAction* projector)
    : session_(session),
      terminal_(terminal),
      pages_(new QStackedWidget),
      view_(new PageView(session.state())),
      fault_(new_paragraph("lesson-fault")),
      title_(with_role(new_paragraph("lesson-title"), "heading")),
      step_(with_role(new_label("lesson-step"), "quiet")),
      progress_(new QProgressBar) {
  pages_->addWidget(build_list());
  pages_->addWidget(build_player(projector));
  (new QVBoxLayout(this))->addWidget(pages_);

  connect(&session.state(), &ViewState::opened, this, &LessonPanel::forget_lesson);
  connect(&session, &Session::opened, this, &LessonPanel::look_for_lesson);
  connect(&terminal, &TerminalPanel::answered, this, &LessonPanel::show_page);
  connect(view_, &PageView::chosen, this,
          [this](int choice) { send(QString("answer ") + lessons::letter_of(choice)); });

  constexpr int rest_ms = 400;
  auto* const at_rest = new QTimer(this);
  at_rest->setSingleShot(true);
  at_rest->setInterval(rest_ms);
  connect(at_rest, &QTimer::timeout, this, &LessonPanel::follow_clock);
  for (const auto moved : {&ViewState::time_changed, &ViewState::pace_changed})
    connect(&session.state(), moved, at_rest, qOverload<>(&QTimer::start));
}

QWidget* LessonPanel::build_list() {
  auto* const form = new QWidget;
  form->setObjectName("form");
  auto* const column = new QVBoxLayout(form);
  column->setContentsMargins({});
  column->setSpacing(2);
  column->addWidget(fault_);
  fault_->hide();
  column->addWidget(with_role(new_label("lessons-heading", "Learn Slurm, step by step"), "heading"));
  for (const ListedLesson& lesson : listed_lessons()) {
    QToolButton* const button = new_tool_button("lesson-" + lesson.name, lesson.label);
    connect(button, &QToolButton::clicked, this, [this, file = lesson.file] { choose(file); });
    column->addWidget(button);
  }
  column->addWidget(with_role(new_paragraph("lessons-note", "A lesson of your own opens like any scene."), "quiet"));
  column->addStretch();
  auto* const list = new QScrollArea;
  list->setAccessibleName("Lessons");
  list->setWidget(form);
  list->setWidgetResizable(true);
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return list;
}

QWidget* LessonPanel::build_player(QAction* projector) {
  const auto sending = [this](const QString& word, const QString& text, const QString& tip) {
    QToolButton* const button = new_tool_button("lesson-" + word, text);
    button->setToolTip(tip);
    connect(button, &QToolButton::clicked, this, [=, this] { send(word); });
    return button;
  };
  auto* const others = new QMenu(this);
  for (const ListedLesson& lesson : listed_lessons())
    others->addAction(lesson.label, this, [this, file = lesson.file] { choose(file); });
  QToolButton* const project = new_tool_button("lesson-projector", "Projector");
  project->setCheckable(true);
  connect(project, &QToolButton::clicked, projector, &QAction::trigger);
  const auto show_mode = [this, project] { project->setChecked(session_.state().theme().look.projector); };
  connect(&session_.state(), &ViewState::look_changed, project, show_mode);
  show_mode();
  auto* const top = new QHBoxLayout;
  top->addWidget(new_tool_button("lesson-menu", "Lessons", others));
  top->addStretch();
  top->addWidget(sending("restart", "Restart", "Start the lesson again"));
  top->addWidget(project);

  progress_->setObjectName("lesson-progress");
  progress_->setAccessibleName("Steps passed");
  progress_->setTextVisible(false);
  auto* const progress = new QHBoxLayout;
  progress->addWidget(progress_, 1);
  progress->addWidget(step_);

  next_ = new_push_button("lesson-next", "Next", this, [this] {
    if (page_.phase != lessons::Phase::Finished) return send("next");
    const auto is_open = [&](const ListedLesson& lesson) { return lesson.file == session_.scene().scene; };
    const auto open = std::ranges::find_if(listed_lessons(), is_open);
    open < listed_lessons().end() - 1 ? choose(open[1].file) : pages_->setCurrentIndex(0);
  });
  auto* const bottom = new QHBoxLayout;
  bottom->addWidget(sending("hint", "Hint", "Say what is missing"));
  bottom->addWidget(sending("solution", "Solution", "Show one way to do it"));
  bottom->addWidget(sending("retry", "Retry", "Turn the cluster back to the start of this step"));
  bottom->addStretch();
  bottom->addWidget(next_);

  auto* const player = new QWidget;
  auto* const column = new QVBoxLayout(player);
  column->setContentsMargins({});
  for (QHBoxLayout* row : {top, bottom}) row->setSpacing(0);
  column->addLayout(top);
  column->addWidget(title_);
  column->addLayout(progress);
  column->addWidget(view_, 1);
  column->addLayout(bottom);
  return player;
}

void LessonPanel::choose(const std::filesystem::path& file) {
  const SceneOptions scene{.scene = file.string()};
  // A student's jobs are not edits to be asked about.
  course_ ? session_.open(scene) : Q_EMIT wanted(scene);
}

void LessonPanel::forget_lesson() {
  delete std::exchange(reading_, nullptr);
  terminal_.set_interceptor({});
  course_.reset();
  starting_.reset();
  page_ = {};
  fault_->hide();
  pages_->setCurrentIndex(0);
}

void LessonPanel::look_for_lesson() {
  if (course_ || reading_ != nullptr) return;
  reading_ = new QObject(this);
  const auto read = [name = session_.scene().scene]() -> std::optional<lessons::Lesson> {
    if (!lessons::is_lesson(name)) return std::nullopt;
    return lessons::read_lesson(lessons::find_lesson(name));
  };
  in_background(reading_, read, [this](Outcome<std::optional<lessons::Lesson>> outcome) {
    if (outcome.value) return *outcome.value ? start(std::move(**outcome.value)) : void();
    fault_->setText("This lesson cannot be played. " + outcome.failure.message + "\n");
    fault_->show();
    Q_EMIT started();
  });
}

void LessonPanel::start(lessons::Lesson lesson) {
  course_ = std::make_shared<Course>(std::move(lesson));
  starting_ = std::make_unique<Unsettled>();
  terminal_.set_interceptor(
      [course = course_](Shell& shell, std::string_view line) { return course->enter(shell, line); });
  session_.state().set_playing(false);
  session_.state().seek({});
  Q_EMIT started();
  send("restart");
}

void LessonPanel::send(const QString& word) {
  terminal_.send(word);
  terminal_.setFocus();
}

/// A student may let a job end by moving the clock, and not by typing.
void LessonPanel::follow_clock() {
  const ViewState& state = session_.state();
  const Shell* const shell = terminal_.is_idle() ? terminal_.shell() : nullptr;
  if (!course_ || shell == nullptr || page_.is_passed() || state.playing() || shell->prompt() == "> ") return;
  if (state.now() - shell->now() >= Seconds{1}) terminal_.send("");
}

void LessonPanel::show_page() {
  starting_.reset();
  if (!course_) return;
  const lessons::Page before = std::exchange(page_, course_->page());
  if (page_ == before) return;
  title_->setText(to_qt(page_.title));
  step_->setText(QString("Step %1 of %2").arg(page_.step + 1).arg(page_.steps));
  progress_->setRange(0, page_.steps);
  progress_->setValue(page_.step + (page_.is_passed() ? 1 : 0));
  next_->setText(page_.phase == lessons::Phase::Finished ? "Next lesson" : "Next");
  next_->setEnabled(page_.is_passed());
  view_->show_page(page_);
  pages_->setCurrentIndex(1);
}

}  // namespace twinrack::gui
