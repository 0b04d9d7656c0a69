#pragma once

#include <QByteArrayList>
#include <QObject>
#include <QStringList>

#include "app/gui/core/background.hpp"

class QProcess;

namespace twinrack::gui {

/// One `twinrack` command in a process of its own. It ends with `finished` or `failed`. Destroying it ends the process.
class ToolRun : public QObject {
  Q_OBJECT

public:
  ToolRun(const QString& program, const QStringList& arguments, QObject* parent);
  ~ToolRun() override;

  /// 0 once it has ended.
  qint64 process_id() const;

Q_SIGNALS:
  /// From a line "progress DONE TOTAL" on standard error.
  void progressed(qint64 done, qint64 total);
  /// Any other line there.
  void said(const QString& line);
  /// Standard output, in pieces: a run can be hundreds of megabytes, which are best joined on another thread.
  void finished(const QByteArrayList& output);
  void failed(const twinrack::gui::Failure& failure);

private:
  void read_messages();
  void process_ended();

  QProcess* process_;
  QByteArrayList output_;
  QString messages_;
};

}  // namespace twinrack::gui
