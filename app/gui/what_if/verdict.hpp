#pragma once

#include <QLabel>

#include "app/gui/core/session.hpp"

namespace twinrack::gui {

/// What a what-if did to the jobs that both runs have, in a few sentences. It can take a second: any thread.
std::string verdict_on(const Run& before, const Run& after);

/// Keeps that verdict up to date while it is seen.
class VerdictLabel : public QLabel {
public:
  explicit VerdictLabel(Session& session);

protected:
  void showEvent(QShowEvent* event) override;

private:
  void work_out();

  Session& session_;
  LatestTask task_;
};

/// A line for each part of the what-if.
QStringList what_was_changed(const Session& session);

}  // namespace twinrack::gui
