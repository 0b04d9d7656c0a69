#include "app/gui/window/status_parts.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <utility>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/descriptions.hpp"
#include "app/gui/core/widgets.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {

Banner::Banner(Session& session) : text_(new_paragraph("banner-text")) {
  setObjectName("banner");
  setAccessibleName("Message");
  auto* const row = new QHBoxLayout(this);
  row->addWidget(text_, 1);
  row->addWidget(new_push_button("dismiss-banner", "Close", this, [this] { hide(); }));
  hide();
  connect(&session, &Session::failed, this, [this](const Failure& failure, const QString& remedy) {
    constexpr int longest = 1'000;
    say(failure.message.left(longest) + '\n' + remedy);
  });
  connect(&session, &Session::saved, this, &QWidget::hide);
  connect(&session, &Session::opened, this, [this, &session] {
    refusals_ = session.state().run()->run().history.refused_commands.size();
    hide();
  });
  connect(&session, &Session::recomputed, this, [this, &session] {
    const std::vector<std::string>& refused = session.state().run()->run().history.refused_commands;
    hide();
    // Such a command is a result, not an error, but whoever just gave it must not think that it worked.
    if (refused.size() <= std::exchange(refusals_, refused.size())) return;
    const QString last = to_qt(refused.back());
    say(last.mid(std::max<qsizetype>(0, last.lastIndexOf("Slurm refuses"))));
  });
}

void Banner::say(const QString& text) {
  text_->setText(text);
  show();
}

QWidget* new_progress_card(Session& session, QWidget* over) {
  auto* const card = new QFrame(over->window());
  card->setObjectName("status");
  QLabel* const text = new_label("progress-text");
  auto* const bar = new QProgressBar;
  bar->setAccessibleName("Progress");
  bar->setTextVisible(false);
  auto* const grid = new QGridLayout(card);
  grid->addWidget(text, 0, 0);
  grid->addWidget(bar, 1, 0);
  grid->addWidget(new_push_button("cancel", "Cancel", &session, [&session] { session.cancel(); }), 0, 1, 2, 1);
  grid->setColumnStretch(0, 1);
  card->hide();

  // A short wait passes better without a flicker.
  auto* const delay = new QTimer(card);
  delay->setSingleShot(true);
  delay->setInterval(250);
  QObject::connect(delay, &QTimer::timeout, card, [=, &session] {
    const int em = session.state().theme().em;
    card->resize(28 * em, card->sizeHint().height());
    const QWidget* const parent = card->parentWidget();
    card->move(over->isVisible() ? over->mapTo(parent, QPoint((over->width() - card->width()) / 2, em))
                                 : parent->rect().center() - card->rect().center());
    card->raise();
    card->show();
  });
  QObject::connect(&session, &Session::busy_changed, card, [=, &session] {
    if (!session.busy()) {
      delay->stop();
      card->hide();
    } else if (card->isHidden() && !delay->isActive()) {
      text->setText("Reading…");
      bar->setMaximum(0);
      delay->start();
    }
  });
  QObject::connect(&session, &Session::progressed, card, [=](qint64 done, qint64 total) {
    constexpr int steps = 1'000;
    text->setText(to_qt("Simulating: " + grouped(done) + " of " + counted(total, "job")));
    bar->setMaximum(steps);
    bar->setValue(static_cast<int>(steps * done / std::max<qint64>(1, total)));
  });
  return card;
}

}  // namespace twinrack::gui
