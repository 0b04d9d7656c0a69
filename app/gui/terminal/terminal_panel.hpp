#pragma once

#include <QWidget>
#include <deque>
#include <functional>
#include <memory>

#include "app/gui/core/session.hpp"
#include "app/gui/terminal/clock_driver.hpp"
#include "model/commands/shell/shell.hpp"

namespace twinrack::gui {

class Console;
class ScriptEditor;

/// A Shell at the window's clock. The Shell answers on another thread, from a simulation of its own that has gone only
/// as far as the clock. What it adds to the scene goes to the Session, and the clock then plays the time that it took.
class TerminalPanel : public QWidget {
  Q_OBJECT

public:
  using Interceptor = std::function<Reply(Shell&, std::string_view line)>;

  explicit TerminalPanel(Session& session);
  ~TerminalPanel() override;

  /// As if it were typed; and the same without showing it. A line waits for those before it.
  void type(const QString& line);
  void send(const QString& line);
  void print(const QString& text);
  /// Is called on another thread, in place of Shell::enter. Opening another scene does not clear it.
  void set_interceptor(Interceptor interceptor) { interceptor_ = std::move(interceptor); }
  /// Null while it is at work.
  Shell* shell() const { return is_working_ ? nullptr : shell_.get(); }
  /// Whether every line has been answered and played.
  bool is_idle() const { return !is_working_ && !to_play_ && !driver_.is_active() && lines_.empty(); }

Q_SIGNALS:
  /// All of a line's output has been shown.
  void answered();

protected:
  void showEvent(QShowEvent* event) override;

private:
  struct Line {
    QString text;
    bool is_shown = true;
  };
  struct Answer;
  /// The time that a line took, which the clock has still to play.
  struct Unplayed {
    Interval when;
    bool submits = false;
  };
  using Task = std::function<Reply(Shell&)>;

  void start_again();
  void go_on();
  /// Brings the Shell to the window's scene and clock, and then gives it the task, if there is one.
  void work(const Task& task, bool follows_clock = true);
  void take(Answer answer);
  void tell_session(const SceneOptions& scene);
  void play_if_ready();
  void skip();
  void reveal(Seconds until);
  void complete(const QString& line);
  void interrupt();
  void edit(const QString& name);
  SceneOptions window_scene() const;

  Session& session_;
  ClockDriver driver_;
  Console* console_;
  ScriptEditor* editor_;
  std::shared_ptr<Shell> shell_;
  Interceptor interceptor_;
  QObject* task_owner_ = nullptr;  ///< Deleting it drops the answer that is on its way.
  bool is_working_ = false, expects_run_ = false, is_stale_ = false;
  std::deque<Line> lines_;
  QString label_;             ///< For the undo step.
  QStringList synchronised_;  ///< The window's scene when the Shell last had the same.
  std::optional<Unplayed> to_play_;
  Seconds playing_from_;
  std::deque<Printed> unrevealed_;
  std::optional<QString> next_prompt_;  ///< While the prompt is away.
};

}  // namespace twinrack::gui
