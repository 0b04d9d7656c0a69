#pragma once

#include <QString>
#include <functional>

class QAction;
class QLabel;
class QMenu;
class QObject;
class QPushButton;
class QTimer;
class QToolButton;
class QWidget;

/// Controls as the whole window wants them: with an object name for tests, an accessible name, and plain text.
namespace twinrack::gui {

/// In buttons and menus, "&" would underline the next letter.
QString without_mnemonics(QString text);

/// A flat one, for a bar. With a menu it opens that.
QToolButton* new_tool_button(const QString& name, const QString& text, QMenu* menu = nullptr);
QPushButton* new_push_button(const QString& name, const QString& text, QObject* context,
                             const std::function<void()>& on_click);
QPushButton* new_action_button(QAction* action, const QString& text);
QLabel* new_label(const QString& name, const QString& text = {});
/// Wraps, can be copied, and never widens its window.
QLabel* new_paragraph(const QString& name, const QString& text = {});
/// Labels with these roles get their look from the theme: "heading", "quiet".
QLabel* with_role(QLabel* label, const char* role);

/// Start it as often as you like: it calls `action` at most once in `milliseconds`, and always after the last start.
class Throttle {
public:
  Throttle(QObject* context, int milliseconds, const std::function<void()>& action);
  void start() const;

private:
  QTimer* timer_;
};

enum class FileChoice { Open, Folder, Save };

/// Returns at once. `name` is a suggestion for Save, and gives the suffix.
void choose_file(QWidget* parent, FileChoice choice, const QString& title, const QString& filter,
                 const std::function<void(const QString&)>& chosen, const QString& name = {});

/// A box with plain text, which does not block.
void tell(QWidget* parent, const QString& title, const QString& text);

/// Paints `window`, and lets work in the background finish, until what it shows is final. For screenshots and tests.
void settle(QWidget& window);

}  // namespace twinrack::gui
