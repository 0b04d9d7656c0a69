#include "app/gui/core/widgets.hpp"

#include <QAction>
#include <QCoreApplication>
#include <QFileDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QTimer>
#include <QToolButton>

#include "app/gui/core/background.hpp"

namespace twinrack::gui {

QString without_mnemonics(QString text) { return text.replace('&', "&&"); }

QToolButton* new_tool_button(const QString& name, const QString& text, QMenu* menu) {
  auto* const button = new QToolButton;
  button->setObjectName(name);
  button->setText(menu != nullptr ? text + " ▾" : text);
  button->setAccessibleName(text);
  button->setMenu(menu);
  button->setPopupMode(QToolButton::InstantPopup);
  return button;
}

QPushButton* new_push_button(const QString& name, const QString& text, QObject* context,
                             const std::function<void()>& on_click) {
  auto* const button = new QPushButton(text);
  button->setObjectName(name);
  button->setAccessibleName(text);
  button->setAutoDefault(false);
  QObject::connect(button, &QPushButton::clicked, context, on_click);
  return button;
}

QPushButton* new_action_button(QAction* action, const QString& text) {
  return new_push_button(action->objectName() + "-button", text, action, [action] { action->trigger(); });
}

QLabel* new_label(const QString& name, const QString& text) {
  auto* const label = new QLabel;
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  return label;
}

QLabel* new_paragraph(const QString& name, const QString& text) {
  QLabel* const label = new_label(name, text);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setFocusPolicy(Qt::NoFocus);
  label->setWordWrap(true);
  QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  policy.setHeightForWidth(true);
  label->setSizePolicy(policy);
  return label;
}

QLabel* with_role(QLabel* label, const char* role) {
  label->setProperty("role", role);
  return label;
}

Throttle::Throttle(QObject* context, int milliseconds, const std::function<void()>& action)
    : timer_(new QTimer(context)) {
  timer_->setSingleShot(true);
  timer_->setInterval(milliseconds);
  QObject::connect(timer_, &QTimer::timeout, context, action);
}

void Throttle::start() const {
  if (!timer_->isActive()) timer_->start();
}

void choose_file(QWidget* parent, FileChoice choice, const QString& title, const QString& filter,
                 const std::function<void(const QString&)>& chosen, const QString& name) {
  auto* const dialog = new QFileDialog(parent, title, {}, filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  if (choice == FileChoice::Save) {
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(name).suffix());
    dialog->selectFile(name);
  } else {
    dialog->setFileMode(choice == FileChoice::Folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
  }
  QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen, Qt::QueuedConnection);
  dialog->open();
}

void tell(QWidget* parent, const QString& title, const QString& text) {
  auto* const box = new QMessageBox(QMessageBox::NoIcon, title, {}, QMessageBox::Close, parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(text);
  box->open();
}

void settle(QWidget& window) {
  for (int calm_turns = 0; calm_turns < 2;) {
    QCoreApplication::processEvents(Unsettled::any() ? QEventLoop::WaitForMoreEvents : QEventLoop::AllEvents);
    if (!Unsettled::any()) window.repaint();
    calm_turns = Unsettled::any() ? 0 : calm_turns + 1;
  }
}

}  // namespace twinrack::gui
