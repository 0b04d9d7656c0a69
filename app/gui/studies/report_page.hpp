#pragma once

#include "app/gui/core/view_state.hpp"
#include "model/report/report.hpp"

class QWidget;

namespace twinrack::gui {

/// A report as one column of labels, charts and tables, to go in a scroll area.
QWidget* new_report_page(const ViewState& state, const report::Report& report);

}  // namespace twinrack::gui
