#include "app/gui/core/tool_run.hpp"

#include <QCoreApplication>
#include <QProcess>
#include <csignal>
#include <utility>

#include <sys/prctl.h>

namespace twinrack::gui {

ToolRun::ToolRun(const QString& program, const QStringList& arguments, QObject* parent)
    : QObject(parent), process_(new QProcess(QCoreApplication::instance())) {
  process_->setReadChannel(QProcess::StandardError);
  process_->setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
  connect(process_, &QProcess::readyReadStandardError, this, &ToolRun::read_messages);
  connect(process_, &QProcess::readyReadStandardOutput, this, [this] { output_ << process_->readAllStandardOutput(); });
  connect(process_, &QProcess::finished, this, &ToolRun::process_ended);
  // Queued, because QProcess may report this before anyone has connected to `failed`.
  connect(
      process_, &QProcess::errorOccurred, this,
      [this, program](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart) return;
        Q_EMIT failed({QString("cannot start %1 (%2). `./dev build` builds it").arg(program, process_->errorString())});
      },
      Qt::QueuedConnection);
  process_->start(program, arguments);
  process_->closeWriteChannel();
}

// The process outlives this object until it has died, which for a large one takes longer than a frame.
ToolRun::~ToolRun() {
  process_->disconnect(this);
  if (process_->state() == QProcess::NotRunning) {
    process_->deleteLater();
    return;
  }
  connect(process_, &QProcess::finished, process_, &QObject::deleteLater);
  process_->kill();
}

qint64 ToolRun::process_id() const { return process_->processId(); }

void ToolRun::read_messages() {
  while (process_->canReadLine()) {
    const QString line = QString::fromUtf8(process_->readLine());
    const QStringList words = line.trimmed().split(' ');
    if (words.size() == 3 && words[0] == "progress") {
      Q_EMIT progressed(words[1].toLongLong(), words[2].toLongLong());
    } else {
      messages_ += line;
      Q_EMIT said(line.trimmed());
    }
  }
}

void ToolRun::process_ended() {
  constexpr int bad_input_status = 2;
  read_messages();
  const bool crashed = process_->exitStatus() == QProcess::CrashExit;
  if (!crashed && process_->exitCode() == 0) {
    output_ << process_->readAllStandardOutput();
    Q_EMIT finished(std::exchange(output_, {}));
    return;
  }
  const QString said_in_all = '\n' + messages_ + QString::fromUtf8(process_->readAll());
  const QString prefix = "\nerror: ";
  const qsizetype error = said_in_all.indexOf(prefix);
  QString message = said_in_all.mid(error < 0 ? 0 : error + prefix.size()).trimmed();
  if (crashed || message.isEmpty())
    message = "The simulation stopped before it finished: its process was killed, ran out of memory or crashed.";
  Q_EMIT failed({message, !crashed && process_->exitCode() == bad_input_status});
}

}  // namespace twinrack::gui
