#include <QBoxLayout>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/figures.hpp"
#include "app/gui/core/widgets.hpp"
#include "app/gui/what_if/verdict.hpp"
#include "app/gui/what_if/what_if_panel.hpp"

namespace twinrack::gui {
namespace {

/// A card for each headline figure.
class FigureCards : public QWidget {
public:
  explicit FigureCards(const ViewState& state) : state_(state) {
    setObjectName("figure-cards");
    setAccessibleName("The baseline's figures and the what-if's");
    const auto renew = [this] {
      setFixedHeight(state_.theme().em * 6);
      update();
    };
    connect(&state, &ViewState::run_changed, this, renew);
    connect(&state, &ViewState::look_changed, this, renew);
  }

protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    if (!state_.baseline()) return;
    const std::vector<Figure> before = figures_of(*state_.baseline());
    const std::vector<Figure> after = figures_of(*state_.run());
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < after.size(); ++i) {
      if (after[i].is_headline && (before[i].value || after[i].value)) shown.push_back(i);
    }
    Canvas canvas(this, state_.theme(), cache_);
    const Theme& theme = canvas.theme;
    const double em = canvas.em;
    const double gap = theme.gap();
    const double pitch = (width() + gap) / static_cast<double>(shown.size());
    QRectF card(0, 0, pitch - gap, height());
    for (const std::size_t i : shown) {
      canvas.card(card.toRect());
      const auto line = [&](double top, double height) {
        return QRectF(card.left() + gap, top * em, card.width() - 2 * gap, height * em);
      };
      canvas.label(line(0.3, 1.5), after[i].name, TextStyle::Small, theme.muted);
      canvas.label(line(1.7, 2), change_text(before[i], after[i]), TextStyle::Large, theme.text);
      canvas.label(line(3.5, 1.2), after[i].text, TextStyle::SmallStrong, theme.text);
      canvas.label(line(4.55, 1.2), "was " + before[i].text, TextStyle::Small, theme.muted);
      card.translate(pitch, 0);
    }
  }

private:
  const ViewState& state_;
  TextCache cache_;
};

}  // namespace

QWidget* new_comparison_view(Session& session, QWidget* charts) {
  auto* const view = new QWidget;
  view->setAccessibleName("Comparison");
  QLabel* const changes = with_role(new_paragraph("comparison-title"), "heading");
  auto* const top = new QVBoxLayout;
  top->addWidget(changes);
  top->addWidget(new VerdictLabel(session));
  top->addWidget(new FigureCards(session.state()));
  auto* const column = new QVBoxLayout(view);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addLayout(top);
  column->addWidget(charts, 1);
  const auto show = [=, &session] {
    const int gap = session.state().theme().gap();
    top->setContentsMargins(gap, gap, gap, gap);
    top->setSpacing(gap / 2);
    changes->setText("What if: " + what_was_changed(session).join(";  "));
  };
  QObject::connect(&session, &Session::recomputed, view, show);
  QObject::connect(&session.state(), &ViewState::look_changed, view, show);
  return view;
}

}  // namespace twinrack::gui
