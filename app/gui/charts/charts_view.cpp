#include "app/gui/charts/charts_view.hpp"

#include <QBoxLayout>
#include <algorithm>
#include <utility>

namespace twinrack::gui {

ChartsView::ChartsView(ViewState& state, Set set) : state_(state), set_(set) {
  setAccessibleName("Charts");
  new QVBoxLayout(this);
  const auto has = [](Resource resource) {
    return [resource](const RunData& shown) { return is_counted(shown, resource); };
  };
  const auto add_utilisation = [&](const char* name, Resource resource) {
    add(
        name, [resource](const ChartInput& input) { return utilisation_chart(input, resource); }, has(resource));
  };
  const auto add_idle = [&](const char* name, Resource resource) {
    add(
        name, [this, resource](const ChartInput& input) { return idle_chart(input, details_, resource); },
        has(resource));
  };
  const auto waits = [this](const ChartInput& input) {
    return waits_chart(input, details_, baseline_details_, classifier_);
  };
  const auto has_power = [](const RunData& shown) { return shown.use.idle_power().has_value(); };
  add_row();
  if (set == Set::Strip) {
    add("allocated", overview_chart, {}, 3);
    add("queue", queue_chart, {}, 2);
  } else if (set == Set::Comparison) {
    add("queue", queue_chart, {}, 3);
    add("waits", waits, {}, 2);
    add_row();
    add_utilisation("cpus", Resource::Cpus);
    add_utilisation("gpus", Resource::Gpus);
    add("power", power_chart, has_power);
  } else {
    add_utilisation("cpus", Resource::Cpus);
    add_utilisation("memory", Resource::Memory);
    add_utilisation("gpus", Resource::Gpus);
    add_row();
    add_idle("idle-cores", Resource::Cpus);
    add_idle("idle-gpus", Resource::Gpus);
    add_row();
    add("queue", queue_chart, {}, 3);
    add("waits", waits, {}, 3);
    add(
        "fair-share", [this](const ChartInput& input) { return fair_share_chart(input, details_); },
        [](const RunData& shown) {
          return shown.run().cluster.slurm.priority.fair_share_weight > 0 && !shown.run().history.priorities.empty();
        },
        4);
    add_row();
    add("network", network_chart, [](const RunData& shown) { return shown.use.uses_network(); });
    add("storage", storage_chart, [](const RunData& shown) { return shown.use.uses_storage(); });
    add("power", power_chart, has_power);
  }
  connect(&state, &ViewState::run_changed, this, [this] {
    details_ = baseline_details_ = nullptr;
    arrange();
    if (isVisible()) work_out_details();
  });
  connect(&state, &ViewState::look_changed, this, &ChartsView::arrange);
}

void ChartsView::add_row() {
  QWidget* const row = rows_.emplace_back(new QWidget);
  (new QHBoxLayout(row))->setContentsMargins({});
  // The rows with long legends get more.
  const bool has_long_legends = set_ == Set::All && (rows_.size() == 2 || rows_.size() == 3);
  static_cast<QBoxLayout*>(layout())->addWidget(row, has_long_legends ? 4 : 3);
}

void ChartsView::add(const char* name, ChartMaker make, std::function<bool(const RunData&)> applies, int stretch) {
  auto* const chart = new TimeChart(state_, std::move(make));
  chart->setObjectName(name);
  static_cast<QBoxLayout*>(rows_.back()->layout())->addWidget(chart, stretch);
  tiles_.push_back({chart, std::move(applies)});
  connect(chart, &ChartWidget::double_clicked, this, [this, chart] {
    alone_ = alone_ == nullptr ? chart : nullptr;
    arrange();
  });
}

void ChartsView::arrange() {
  const int gap = state_.theme().gap();
  layout()->setContentsMargins(gap, set_ == Set::All ? gap : 0, gap, gap);
  layout()->setSpacing(gap);
  if (!state_.run()) return;
  const auto applies = [&](const Tile& tile) { return !tile.applies || tile.applies(*state_.run()); };
  if (std::ranges::any_of(tiles_, [&](const Tile& tile) { return tile.chart == alone_ && !applies(tile); }))
    alone_ = nullptr;
  for (const Tile& tile : tiles_) tile.chart->setVisible(alone_ != nullptr ? tile.chart == alone_ : applies(tile));
  for (QWidget* row : rows_) {
    row->layout()->setSpacing(gap);
    row->setVisible(std::ranges::any_of(
        tiles_, [&](const Tile& tile) { return tile.chart->parent() == row && !tile.chart->isHidden(); }));
  }
}

void ChartsView::class_waits_by(std::size_t classifier) {
  classifier_ = classifier;
  if (auto* const waits = findChild<ChartWidget*>("waits")) static_cast<TimeChart*>(waits)->outdate();
}

void ChartsView::showEvent(QShowEvent* /*event*/) { work_out_details(); }

void ChartsView::work_out_details() {
  if (set_ == Set::Strip || !state_.run() || details_) return;
  task_.start(
      [run = state_.run(), baseline = state_.baseline(), with_causes = set_ == Set::All] {
        return std::pair<SharedDetails, SharedDetails>(
            std::make_shared<RunDetails>(run, with_causes),
            baseline ? std::make_shared<RunDetails>(baseline, false) : nullptr);
      },
      [this](const std::pair<SharedDetails, SharedDetails>& both) {
        if (both.first->run != state_.run()) return;
        std::tie(details_, baseline_details_) = both;
        for (const Tile& tile : tiles_) tile.chart->outdate();
      });
}

}  // namespace twinrack::gui
