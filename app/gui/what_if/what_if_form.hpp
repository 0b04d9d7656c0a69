#pragma once

#include <QWidget>

#include "app/gui/core/session.hpp"
#include "app/gui/what_if/fields.hpp"

class QComboBox;
class QFormLayout;
class QLabel;

namespace twinrack::gui {

/// The forms of the what-if panel, one section at a time. The session holds what was entered, so undo changes them too.
class WhatIfForm : public QWidget {
  Q_OBJECT

public:
  explicit WhatIfForm(Session& session);

protected:
  void showEvent(QShowEvent* event) override;

private:
  struct Row {
    const WhatIfField* field = nullptr;
    QLabel* label = nullptr;
    std::function<void(const std::string&)> show;
  };

  void read_baseline();
  void show_section();
  void show_rows();
  void add_row(const WhatIfField& field);
  void show_values();
  FormValues values() const;
  void enter(const WhatIfField& field, const std::string& value);

  Session& session_;
  bool is_stale_ = true;
  std::vector<WhatIfField> fields_;
  SceneDemand demand_;
  std::string_view section_ = what_if_sections.front();
  QComboBox* subject_;
  QFormLayout* form_;
  QLabel* hint_;
  std::vector<Row> rows_;
  LatestTask task_;
};

}  // namespace twinrack::gui
