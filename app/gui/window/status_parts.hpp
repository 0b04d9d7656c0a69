#pragma once

#include <QFrame>

#include "app/gui/core/session.hpp"

class QLabel;

/// How the window says that it is working, and that something went wrong, without getting in the way.
namespace twinrack::gui {

/// A line above the views, until it is dismissed or the next thing succeeds.
class Banner : public QFrame {
public:
  explicit Banner(Session& session);

  void say(const QString& text);

private:
  QLabel* text_;
  std::size_t refusals_ = 0;
};

/// Progress and a way to cancel. It floats at the top of `over`, so that nothing moves when it comes.
QWidget* new_progress_card(Session& session, QWidget* over);

}  // namespace twinrack::gui
