#include "app/gui/live/live_link.hpp"

#include <QJsonDocument>
#include <QProcess>
#include <csignal>
#include <utility>

#include <sys/prctl.h>

namespace twinrack::gui {
namespace {

constexpr const char* past_shown = "6h";

}  // namespace

LiveLink::LiveLink(Session& session, QObject* parent) : QObject(parent), session_(session) {
  connect(&session, &Session::opened, this, [this] {
    if (owns(QString::fromStdString(session_.scene().scene))) return show_loaded(true);
    // A scene that was on its way when the link was made is no reason to end it.
    if (shown_.isEmpty() && loading_.isEmpty()) return;
    shown_ = {};
    detach();
  });
  connect(&session, &Session::recomputed, this, [this] { show_loaded(false); });
  // A large cluster can take longer to play than to look at. Its looks then wait, and only the last is played.
  connect(&session, &Session::busy_changed, this, &LiveLink::load_latest, Qt::QueuedConnection);
}

LiveLink::~LiveLink() {
  if (process_ == nullptr) return;
  process_->disconnect(this);
  process_->kill();
  process_->waitForFinished();
}

void LiveLink::attach(const QStringList& options) {
  shown_ = {};
  detach();
  out_ = folder_.filePath(QString("attach-%1").arg(++attaches_));
  process_ = new QProcess(this);
  process_->setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
  connect(process_, &QProcess::readyReadStandardOutput, this, &LiveLink::read_reports);
  connect(process_, &QProcess::finished, this, &LiveLink::process_ended);
  connect(
      process_, &QProcess::errorOccurred, this,
      [this] {
        if (process_ != nullptr && process_->error() == QProcess::FailedToStart) process_ended();
      },
      Qt::QueuedConnection);
  process_->start(session_.program(), QStringList{"attach", "--json", "--out", out_, "--past", past_shown} + options);
  process_->closeWriteChannel();
  Q_EMIT changed();
}

void LiveLink::detach() {
  if (QProcess* const process = std::exchange(process_, nullptr)) {
    process->disconnect(this);
    connect(process, &QProcess::finished, process, &QObject::deleteLater);
    process->kill();
  }
  waiting_ = {};
  stale_because_.clear();
  Q_EMIT changed();
}

void LiveLink::read_reports() {
  while (process_->canReadLine()) {
    const QJsonObject report = QJsonDocument::fromJson(process_->readLine()).object();
    stale_because_ = report["stale_because"].toString();
    if (stale_because_.isEmpty()) waiting_ = report;
  }
  load_latest();
  Q_EMIT changed();
}

void LiveLink::process_ended() {
  const QString said = '\n' + QString::fromUtf8(process_->readAllStandardError());
  const QString prefix = "\nerror: ";
  const qsizetype error = said.lastIndexOf(prefix);
  const Failure failure{error < 0 ? "twinrack attach has stopped: " + process_->errorString()
                                  : said.mid(error + prefix.size()).trimmed()};
  detach();
  Q_EMIT session_.failed(failure, "The window is not attached to the cluster.");
}

void LiveLink::load_latest() {
  if (waiting_.isEmpty() || session_.busy()) return;
  // A copy, so that a what-if and its baseline are played from the same look.
  const auto copy_of = [&](int look) { return folder_.filePath(QString("look-%1.yaml").arg(look)); };
  QFile::remove(copy_of(looks_ - 1));
  const SceneOptions scene{.scene = copy_of(++looks_).toStdString()};
  QFile::copy(out_ + "/scene.yaml", copy_of(looks_));
  loading_ = std::exchange(waiting_, {});
  shown_.isEmpty() ? session_.open(scene) : session_.follow(scene);
}

void LiveLink::show_loaded(bool is_first) {
  if (loading_.isEmpty() || (!is_first && shown_.isEmpty())) return;
  shown_ = std::exchange(loading_, {});
  ViewState& state = session_.state();
  const Seconds present{shown_["taken_s"].toDouble()};
  const bool keeps_up = is_first || (state.present() == state.now() && !state.playing());
  state.set_present(present);
  if (is_first) {
    state.set_playing(false);
    state.advance_to(present);
    state.set_range({state.span().from, std::min(state.span().to, present + hour * 18)});
  }
  if (keeps_up) state.advance_to(present);
  Q_EMIT changed();
}

}  // namespace twinrack::gui
