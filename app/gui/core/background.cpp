#include "app/gui/core/background.hpp"

#include <QFutureWatcher>
#include <QThreadPool>
#include <utility>

#include <QtConcurrent/QtConcurrentRun>

#include "model/base/input_error.hpp"

namespace twinrack::gui {
namespace {

class Watcher : public QFutureWatcher<void> {
public:
  using QFutureWatcher::QFutureWatcher;
  std::optional<Unsettled> unsettled{std::in_place};
};

}  // namespace

std::optional<Failure> failure_of(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const InputError& error) {
    return Failure{error.what(), true};
  } catch (const std::bad_alloc&) {
    return Failure{"out of memory"};
  } catch (const std::exception& error) {
    return Failure{error.what()};
  }
}

void run_in_background(QObject* context, std::function<void()> work, std::function<void()> done) {
  // With a thread for each core, two long tasks would hold up all the short ones.
  constexpr int threads = 16;
  QThreadPool::globalInstance()->setMaxThreadCount(threads);
  auto* const watcher = new Watcher(context);
  QObject::connect(watcher, &QFutureWatcherBase::finished, context, [watcher, done = std::move(done)] {
    watcher->deleteLater();
    watcher->unsettled.reset();
    done();
  });
  watcher->setFuture(QtConcurrent::run(std::move(work)));
}

void LatestTask::start_next() {
  if (running_ || !next_) return;
  running_ = true;
  std::exchange(next_, {})();
}

}  // namespace twinrack::gui
