#pragma once

#include <QPixmap>
#include <optional>

#include "app/gui/charts/chart_frame.hpp"
#include "app/gui/core/background.hpp"
#include "app/gui/core/pointer_view.hpp"
#include "app/gui/core/view_state.hpp"

class QToolButton;

namespace twinrack::gui {

/// One chart on a card. Pointing gives values, and the button in its corner exports it.
///
/// Only a few series are drawn anew in one frame, and hardly any during a zoom. The others show their last picture,
/// stretched to the new axes, until their turn comes.
class ChartWidget : public PointerView {
  Q_OBJECT

public:
  explicit ChartWidget(ViewState& state);

  void set_chart(Chart chart);
  const Chart& chart();
  QRectF plot();
  /// What the note beside the pointer says; empty if there is none.
  QString hover_text();
  /// In em.
  void set_left_margin(double margin) { left_margin_ = margin; }

Q_SIGNALS:
  void double_clicked();

protected:
  /// For a chart that is worked out only when it is seen: `renew` is then called before the next use.
  void outdate();
  virtual void renew() {}
  /// Each frame, on top of the chart.
  virtual void paint_over(Canvas& canvas, const ChartFrame& frame);

  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

  ViewState& state_;

private:
  /// The series as last drawn, and the values at that picture's corners.
  struct Drawn {
    QPixmap image;
    QPointF top_left, bottom_right;
    bool is_current = false;
    QElapsedTimer age;
  };

  const ChartFrame& frame();
  void draw_series();
  void compose();

  Chart chart_;
  bool outdated_ = false;
  std::optional<double> left_margin_;
  std::optional<ChartFrame> frame_;
  Drawn drawn_;
  std::optional<Unsettled> waiting_;
  QElapsedTimer since_zoom_;
  QTimer retry_;
  QPixmap picture_;
  bool is_composed_ = false;
  TextCache text_cache_;
  QToolButton* export_;
};

}  // namespace twinrack::gui
