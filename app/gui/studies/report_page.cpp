#include "app/gui/studies/report_page.hpp"

#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QTableWidget>
#include <QVBoxLayout>

#include "app/gui/core/widgets.hpp"
#include "app/gui/studies/drawing_view.hpp"

namespace twinrack::gui {
namespace {

class PageBuilder {
public:
  PageBuilder(const ViewState& state, QWidget* page)
      : state_(state), em_(state.theme().em), column_(new QVBoxLayout(page)) {
    column_->setContentsMargins(em_ * 3 / 2, em_, em_ * 3 / 2, em_);
    column_->setSpacing(em_ / 2);
  }

  void add(const report::Report& report) {
    add_text(report.title + " · " + report.subtitle, "quiet");
    add_text(report.headline)->setObjectName("headline");
    add_text(report.answer)->setObjectName("study-answer");
    add_text(report.caution, "quiet");
    auto* const figures = new QHBoxLayout;
    for (const auto& [label, value, remark] : report.figures) {
      auto* const figure = new QVBoxLayout;
      figure->setSpacing(0);
      figure->addWidget(with_role(new_paragraph("", QString::fromStdString(label)), "quiet"));
      figure->addWidget(with_role(new_paragraph("", QString::fromStdString(value)), "heading"));
      figure->addWidget(with_role(new_paragraph("", QString::fromStdString(remark)), "quiet"));
      figures->addLayout(figure, 1);
    }
    column_->addLayout(figures);
    for (const report::Section& section : report.sections) {
      column_->addSpacing(em_ / 2);
      add_text(section.title, "heading");
      for (const auto& block : section.blocks) std::visit([this](const auto& content) { add_block(content); }, block);
    }
    column_->addStretch();
  }

private:
  QLabel* add_text(const std::string& text, const char* role = "") {
    QLabel* const label = with_role(new_paragraph("", QString::fromStdString(text)), role);
    column_->addWidget(label);
    if (text.empty()) label->hide();
    return label;
  }

  void add_block(const report::Paragraph& paragraph) { add_text(paragraph.text); }

  void add_block(const report::List& list) {
    for (const std::string& item : list.items) add_text("• " + item);
  }

  void add_block(const report::Chart& chart) {
    add_text(chart.title);
    column_->addWidget(new DrawingView(state_, chart));
  }

  void add_block(const report::Table& table) {
    const auto columns = static_cast<int>(table.columns.size());
    auto* const grid = new QTableWidget(static_cast<int>(table.rows.size()), columns);
    const auto item_of = [&](const std::string& text, int column, bool is_bold) {
      auto* const item = new QTableWidgetItem(QString::fromStdString(text));
      item->setTextAlignment(Qt::AlignVCenter |
                             (std::cmp_less(column, table.text_columns) ? Qt::AlignLeft : Qt::AlignRight));
      if (is_bold) item->setFont(state_.theme().font(TextStyle::Strong));
      return item;
    };
    for (int column = 0; column < columns; ++column) {
      grid->setHorizontalHeaderItem(column, item_of(table.columns[column], column, false));
      for (int row = 0; row < grid->rowCount(); ++row) {
        const auto& [cells, tone] = table.rows[row];
        if (column < std::ssize(cells))
          grid->setItem(row, column, item_of(cells[column], column, tone != report::Table::Tone::Plain));
      }
    }
    grid->setAccessibleName(QString::fromStdString(table.columns.front()));
    grid->setEditTriggers(QAbstractItemView::NoEditTriggers);
    grid->setTabKeyNavigation(false);
    grid->setStyleSheet(
        QString("QHeaderView { background: transparent } QTableView::item { padding: 0 %1px }").arg(em_ / 3));
    grid->setShowGrid(false);
    grid->setWordWrap(false);
    grid->setFrameShape(QFrame::NoFrame);
    grid->verticalHeader()->hide();
    grid->verticalHeader()->setDefaultSectionSize(em_ * 7 / 4);
    grid->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    grid->horizontalHeader()->setFixedHeight(em_ * 2);
    // The page scrolls up and down, and the table only sideways.
    grid->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    grid->setFixedHeight(em_ * 2 + grid->verticalHeader()->length() + grid->horizontalScrollBar()->sizeHint().height());
    column_->addWidget(grid);
    add_text(table.note, "quiet");
  }

  const ViewState& state_;
  int em_;
  QVBoxLayout* column_;
};

}  // namespace

QWidget* new_report_page(const ViewState& state, const report::Report& report) {
  auto* const page = new QWidget;
  page->setObjectName("report-page");
  PageBuilder(state, page).add(report);
  return page;
}

}  // namespace twinrack::gui
