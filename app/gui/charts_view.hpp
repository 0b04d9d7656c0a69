#pragma once

#include <QPixmap>
#include <QWidget>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/canvas.hpp"
#include "app/gui/chart_image.hpp"
#include "app/gui/view_state.hpp"

namespace twinrack::gui {

/// Utilisation above queue length, on one time axis. The charts are drawn once; a frame adds only the cursor, the veil
/// over the future and the present values. A click or a drag seeks.
class ChartsView : public QWidget {
  Q_OBJECT

public:
  explicit ChartsView(ViewState& state);

  /// What is drawn. Only while a run is open.
  const ChartImage& utilisation();
  const ChartImage& queue_length();
  /// "CPUs 87%" and so on, as the legend gives them for the present moment.
  std::vector<std::string> legend() const;

protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

private:
  struct Charts {
    ChartImage utilisation, queue_length;
    QRectF card;
    QPixmap image;
  };

  const Charts& charts();
  void forget_charts();
  void paint_headings(Canvas& canvas);

  ViewState& state_;
  std::optional<Charts> charts_;
  TextCache text_cache_;
};

}  // namespace twinrack::gui
