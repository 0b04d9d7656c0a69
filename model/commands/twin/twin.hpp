#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <utility>

#include "model/commands/twin/messages.hpp"

namespace twinrack {

/// The simulated cluster behind a terminal. SimGrid can be neither rewound nor started twice, so it runs in a worker
/// process, which goes on from the latest state that it can, and is replaced if there is none.
class Twin {
public:
  /// A request was not answered. `state` stays as it was, and the next request starts a new worker.
  class Unanswered : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
  };

  /// `program` is `twinrack`.
  explicit Twin(std::filesystem::path program);
  ~Twin();

  /// Brings `state` to what is asked for. Gives false if an awaited job would never get there; `state` is then that at
  /// `until`. Throws Unanswered, or InputError for a bad scene.
  bool play(TwinRequest request);
  const ClusterState& state() const { return state_; }
  bool has_details() const { return has_details_; }
  /// What the requests since the last call have cost, in an Interpreter's measure.
  std::size_t take_effort() { return std::exchange(effort_, 0); }
  /// The next `play` starts from the scene's files.
  void replace_worker();

  /// While this is set, `play` gives up. Any thread, or a signal handler, may set it.
  std::atomic<bool> gives_up = false;

private:
  class Worker;

  TwinAnswer next_answer();
  TwinAnswer::Kind exchange(TwinRequest& request);

  std::filesystem::path program_;
  /// The spare has loaded SimGrid by the time it is needed.
  std::unique_ptr<Worker> worker_, spare_;
  ClusterState state_;
  bool has_details_ = false;
  bool is_ahead_ = false;  ///< `state_` has jobs as they were later than the worker knows of.
  std::size_t effort_ = 0;
};

}  // namespace twinrack
