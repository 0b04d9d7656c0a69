#pragma once

#include <QWidget>
#include <cstdint>
#include <vector>

#include "app/gui/core/view_state.hpp"

class QBoxLayout;
class QSettings;
class QSplitter;
class QStackedWidget;

namespace twinrack::gui {

/// A row of tabs above one view, with a panel beside it and one below. Views and panels go by the lower case of their
/// titles, with dashes for spaces. Each has an action of that name, which carries its key.
class Workspace : public QWidget {
  Q_OBJECT

public:
  enum class Place : std::uint8_t { Centre, Side, Bottom };

  explicit Workspace(ViewState& state);

  /// The action is checked while the part is shown.
  QAction* add(Place place, const QString& title, QWidget* part, const QKeySequence& key);
  /// Between the tabs and the panels' buttons.
  void add_tool(QWidget* tool);

  void show_part(const QString& name, bool shown = true);
  /// The views, or with `panels` the others.
  QStringList names(bool panels) const;
  /// Empty if the place shows none.
  QString shown_at(Place place) const;
  QWidget* centre() const;

  void store(QSettings& settings) const;
  void restore(const QSettings& settings);

Q_SIGNALS:
  void view_changed();

protected:
  void resizeEvent(QResizeEvent* event) override;

private:
  struct Part {
    Place place = Place::Centre;
    QWidget* widget = nullptr;
    QAction* action = nullptr;
  };

  QStackedWidget* stack_at(Place place) const { return stacks_.at(static_cast<std::size_t>(place)); }
  void size_panels();

  ViewState& state_;
  std::vector<Part> parts_;
  std::array<QStackedWidget*, 3> stacks_{};
  QSplitter *across_, *down_;
  QBoxLayout *tabs_, *tools_, *toggles_;
  double side_width_ = 25, bottom_height_ = 15;  ///< In em, so that they grow with the window.
};

}  // namespace twinrack::gui
