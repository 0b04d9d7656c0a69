#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "model/commands/twin/messages.hpp"

namespace twinrack {

/// The simulated cluster behind a terminal. SimGrid can be neither rewound nor started twice, so it runs in a worker
/// process, which goes on from where it is if it can, and is replaced if the past has changed.
class Twin {
public:
  /// `program` is `twinrack`.
  explicit Twin(std::filesystem::path program);
  ~Twin();

  /// Brings `state` to what is asked for. Gives false if an awaited job would never get there; `state` is then that at
  /// `until`. Throws InputError for a bad scene.
  bool play(const TwinRequest& request);
  const ClusterState& state() const { return state_; }
  /// The next `play` starts from the scene's files.
  void replace_worker();
  /// Makes `play` throw, now and from now on. Any thread may call this.
  void abandon();

private:
  class Worker;
  TwinAnswer ask(const TwinRequest& request);

  std::filesystem::path program_;
  std::mutex mutex_;  ///< Over which process `worker_` is.
  /// The spare has loaded SimGrid by the time it is needed.
  std::unique_ptr<Worker> worker_, spare_;
  bool is_abandoned_ = false, is_new_ = true;
  ClusterState state_;
};

}  // namespace twinrack
