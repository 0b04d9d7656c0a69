#include "app/gui/run_loader.hpp"

#include <QProcess>
#include <QThread>
#include <utility>

#include "model/formats/open_run.hpp"
#include "model/formats/run_stream.hpp"

namespace twinrack::gui {
namespace {

constexpr int bad_input_status = 2;

struct Outcome {
  std::shared_ptr<const Playback> playback;
  QString error;
  bool bad_input = false;
};

Outcome indexed(const std::function<Run()>& read) {
  try {
    return {std::make_shared<const Playback>(read())};
  } catch (const InputError& error) {
    return {nullptr, error.what(), true};
  } catch (const std::exception& error) {
    return {nullptr, error.what(), false};
  }
}

}  // namespace

RunLoader::RunLoader(const QString& program, const RunRequest& request) {
  const std::string folder = request.scene.toStdString();
  if (!folder.empty() && request.options.empty() && is_run_folder(folder)) {
    index_in_background([folder] { return open_run(folder); });
  } else {
    start_worker(program, request);
  }
}

RunLoader::~RunLoader() {
  if (worker_ != nullptr) {
    worker_->disconnect(this);
    worker_->kill();
    worker_->waitForFinished();
  }
  for (QThread* thread : findChildren<QThread*>()) thread->wait();
}

qint64 RunLoader::worker_id() const { return worker_ != nullptr ? worker_->processId() : 0; }

void RunLoader::start_worker(const QString& program, const RunRequest& request) {
  QStringList arguments = QStringList{"worker"} + request.options;
  if (!request.scene.isEmpty()) arguments << (request.scene.startsWith('-') ? "./" : "") + request.scene;
  worker_ = new QProcess(this);
  worker_->setReadChannel(QProcess::StandardError);
  connect(worker_, &QProcess::readyReadStandardError, this, &RunLoader::read_messages);
  connect(worker_, &QProcess::finished, this, &RunLoader::worker_ended);
  // Queued, because QProcess may report this before anyone has connected to `failed`.
  connect(
      worker_, &QProcess::errorOccurred, this,
      [this, program](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart) return;
        Q_EMIT failed(QString("cannot start %1 (%2). `./dev build` builds it").arg(program, worker_->errorString()),
                      false);
      },
      Qt::QueuedConnection);
  worker_->start(program, arguments);
  worker_->closeWriteChannel();
}

void RunLoader::read_messages() {
  while (worker_->canReadLine()) {
    const QString line = QString::fromUtf8(worker_->readLine());
    const QStringList words = line.trimmed().split(' ');
    if (words.size() == 3 && words[0] == "progress") {
      Q_EMIT progressed(words[1].toLongLong(), words[2].toLongLong());
    } else {
      messages_ += line;
    }
  }
}

void RunLoader::worker_ended() {
  read_messages();
  QString message = (messages_ + QString::fromUtf8(worker_->readAll())).trimmed();
  const bool crashed = worker_->exitStatus() == QProcess::CrashExit;
  if (!crashed && worker_->exitCode() == 0) {
    index_in_background([stream = worker_->readAllStandardOutput()] {
      return read_run_stream({stream.data(), static_cast<std::size_t>(stream.size())}, {Symbol("the worker's output")});
    });
    return;
  }
  if (const QString prefix = "error: "; message.startsWith(prefix)) message.remove(0, prefix.size());
  if (crashed || message.isEmpty()) {
    message.prepend(
        "The simulation stopped before it finished: its process was killed, ran out of memory or crashed.\n");
  }
  Q_EMIT failed(message.trimmed(), !crashed && worker_->exitCode() == bad_input_status);
}

void RunLoader::index_in_background(std::function<Run()> read) {
  const auto outcome = std::make_shared<Outcome>();
  QThread* const thread = QThread::create([outcome, read = std::move(read)] { *outcome = indexed(read); });
  thread->setParent(this);
  connect(thread, &QThread::finished, this, [this, outcome, thread] {
    thread->deleteLater();
    if (outcome->playback) {
      Q_EMIT loaded(outcome->playback);
    } else {
      Q_EMIT failed(outcome->error, outcome->bad_input);
    }
  });
  thread->start();
}

}  // namespace twinrack::gui
