#pragma once

#include <QObject>
#include <QString>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>

/// Work on other threads, so that the interface thread never waits. Such work must hold its own copies, or shared
/// pointers, of all that it reads: whoever started it may be gone before it ends.
namespace twinrack::gui {

struct Failure {
  QString message;
  bool bad_input = false;
};

/// A value, or why there is none.
template <class Value>
struct Outcome {
  std::optional<Value> value;
  Failure failure;
};

/// Calls `work`, and gives what it threw.
std::optional<Failure> failure_of(const std::function<void()>& work);

/// `done` is called on the interface thread, unless `context` is gone by then.
void run_in_background(QObject* context, std::function<void()> work, std::function<void()> done);

/// The same, and `done` gets an Outcome of what `work` returns.
template <class Work, class Done>
void in_background(QObject* context, Work work, Done done) {
  const auto outcome = std::make_shared<Outcome<std::invoke_result_t<Work>>>();
  run_in_background(
      context,
      [outcome, work] { outcome->failure = failure_of([&] { outcome->value.emplace(work()); }).value_or(Failure{}); },
      [outcome, done] { done(std::move(*outcome)); });
}

/// One piece of work at a time. Of those that are asked for meanwhile, only the last is done.
class LatestTask : public QObject {
public:
  /// `done` gets what `work` returns, and is not called if that throws.
  template <class Work, class Done>
  void start(Work work, Done done) {
    next_ = [this, work, done] {
      in_background(this, work, [this, done](auto outcome) {
        if (outcome.value) done(std::move(*outcome.value));
        running_ = false;
        start_next();
      });
    };
    start_next();
  }

private:
  void start_next();

  std::function<void()> next_;
  bool running_ = false;
};

/// While one lives, what the window shows is not final. Only for the interface thread.
class Unsettled {
public:
  Unsettled() { ++count_; }
  Unsettled(const Unsettled&) = delete;
  Unsettled& operator=(const Unsettled&) = delete;
  ~Unsettled() { --count_; }

  static bool any() { return count_ > 0; }

private:
  static inline int count_ = 0;
};

}  // namespace twinrack::gui
