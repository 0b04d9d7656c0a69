#pragma once

#include <chrono>
#include <csignal>

namespace twinrack {

/// Ctrl-C, SIGTERM and SIGHUP wait while this object lives, so that there is time to tidy up. One that came takes
/// effect when it goes. They are held in this thread and those that it starts.
class HeldSignals {
public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

  /// Throws std::runtime_error if one has come.
  void stop_if_interrupted() const;
  /// Whether one comes in this time. It is then used up.
  bool take_within(std::chrono::seconds patience) const;

private:
  sigset_t held_{}, before_{};
};

}  // namespace twinrack
