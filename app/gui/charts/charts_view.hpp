#pragma once

#include "app/gui/charts/run_charts.hpp"

class QBoxLayout;

namespace twinrack::gui {

/// Rows of charts on one time range. Those that a run has nothing for are left out, and a double click shows one alone.
class ChartsView : public QWidget {
  Q_OBJECT

public:
  enum class Set : std::uint8_t { Strip, All, Comparison };

  ChartsView(ViewState& state, Set set);

  /// An index into `classifiers`.
  void class_waits_by(std::size_t classifier);

protected:
  void showEvent(QShowEvent* event) override;

private:
  struct Tile {
    TimeChart* chart = nullptr;
    std::function<bool(const RunData&)> applies;
  };

  void add_row();
  void add(const char* name, ChartMaker make, std::function<bool(const RunData&)> applies = {}, int stretch = 1);
  void arrange();
  void work_out_details();

  ViewState& state_;
  Set set_;
  std::vector<Tile> tiles_;
  std::vector<QWidget*> rows_;
  TimeChart* alone_ = nullptr;
  std::size_t classifier_ = 1;
  SharedDetails details_, baseline_details_;
  LatestTask task_;
};

}  // namespace twinrack::gui
