#pragma once

#include <exception>

#include "model/base/units.hpp"

namespace twinrack {

/// Earlier states of a terminal's worker. SimGrid cannot be rewound, so the worker forks: the child goes on, and the
/// parent sleeps until the child hands the socket back. When the socket closes, all of them end.
class Checkpoints {
public:
  /// Is thrown in the parent when it takes over again.
  struct Resumed : std::exception {};

  explicit Checkpoints(int socket);

  void take();
  /// They are spaced by processor time, more widely as the run goes on, so there are never more than a few dozen.
  void take_if_due();
  bool any() const { return is_child_; }
  [[noreturn]] static void go_back();

private:
  void watch_socket() const;

  int socket_;
  bool is_child_ = false;
  Seconds spent_before_;  ///< Processor time, by this process's ancestors.
};

}  // namespace twinrack
