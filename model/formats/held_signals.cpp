#include "model/formats/held_signals.hpp"

#include <array>
#include <stdexcept>

namespace twinrack {
namespace {

constexpr std::array interrupting_signals{SIGINT, SIGTERM, SIGHUP};

}  // namespace

HeldSignals::HeldSignals() {
  sigemptyset(&held_);
  for (const int signal : interrupting_signals) {
    // One that is ignored, as under nohup, would count as having come if it were held.
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&held_, signal);
  }
  pthread_sigmask(SIG_BLOCK, &held_, &before_);
}

HeldSignals::~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

void HeldSignals::stop_if_interrupted() const {
  sigset_t pending;
  sigpending(&pending);
  for (const int signal : interrupting_signals) {
    if (sigismember(&held_, signal) == 1 && sigismember(&pending, signal) == 1) throw std::runtime_error("interrupted");
  }
}

bool HeldSignals::take_within(std::chrono::seconds patience) const {
  const timespec limit{patience.count(), 0};
  return sigtimedwait(&held_, nullptr, &limit) > 0;
}

}  // namespace twinrack
