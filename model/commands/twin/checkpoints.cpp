#include "model/commands/twin/checkpoints.hpp"

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <mutex>
#include <thread>

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace twinrack {
namespace {

constexpr int went_back_status = 75;

/// Keeps a parent from ending before it has collected its child.
std::mutex while_asleep;

/// A child's starts at 0.
Seconds own_processor_time() { return {static_cast<double>(std::clock()) / CLOCKS_PER_SEC}; }

}  // namespace

Checkpoints::Checkpoints(int socket) : socket_(socket) { watch_socket(); }

/// Otherwise a worker that is busy would outlive a terminal that was killed.
void Checkpoints::watch_socket() const {
  std::thread([socket = socket_] {
    for (pollfd hung_up{.fd = socket, .events = POLLRDHUP}; poll(&hung_up, 1, -1) < 0;) continue;
    while_asleep.lock();
    _exit(0);
  }).detach();
}

void Checkpoints::take() {
  const Seconds spent = own_processor_time();
  const std::lock_guard lock(while_asleep);
  const pid_t child = fork();
  // Without it, going back only takes longer.
  if (child < 0) return;
  if (child == 0) {
    is_child_ = true;
    spent_before_ += spent;
    return watch_socket();
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (!WIFEXITED(status) || WEXITSTATUS(status) != went_back_status) _exit(0);
  throw Resumed();
}

void Checkpoints::take_if_due() {
  constexpr Seconds closest{0.015};
  if (own_processor_time() >= std::max(closest, spent_before_ / 4)) take();
}

void Checkpoints::go_back() { _exit(went_back_status); }

}  // namespace twinrack
