#include "app/cli/study/workers.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <map>
#include <system_error>

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model/base/quantity_text.hpp"
#include "simgrid/launch/this_machine.hpp"

namespace twinrack::cli {
namespace {

/// The status of a worker whose reply is the message of an exception.
constexpr int threw = 3;

/// The reply is a file in memory, so a worker never waits for its parent to read.
struct Worker {
  std::size_t task = 0;
  int reply = -1;
};

[[noreturn]] void be_worker(Worker worker, pid_t parent, Seconds timeout,
                            const std::function<std::string(std::size_t)>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  if (timeout < day * 365) {
    const auto microseconds = static_cast<std::int64_t>(timeout.value * 1e6);
    const itimerval timer{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
    std::signal(SIGPROF, SIG_DFL);
    setitimer(ITIMER_PROF, &timer, nullptr);
  }
  std::string bytes;
  int status = threw;
  try {
    bytes = work(worker.task);
    status = 0;
  } catch (const std::bad_alloc&) {
    bytes = "out of memory; try fewer --workers";
  } catch (const std::exception& error) {
    bytes = error.what();
  }
  _exit(write(worker.reply, bytes.data(), bytes.size()) == std::ssize(bytes) ? status : 1);
}

Reply reply_of(Worker worker, int status, Seconds timeout) {
  std::string bytes(lseek(worker.reply, 0, SEEK_END), '\0');
  const bool is_whole = pread(worker.reply, bytes.data(), bytes.size(), 0) == std::ssize(bytes);
  close(worker.reply);
  if (WIFSIGNALED(status)) {
    const int signal = WTERMSIG(status);
    if (signal == SIGPROF)
      return {.failure = fmt::format("it was stopped at the `timeout` of {}", format_duration(timeout))};
    return {.failure = fmt::format("its process was ended by a signal ({}){}", strsignal(signal),
                                   signal == SIGKILL ? "; if memory ran out, try fewer --workers" : "")};
  }
  if (WEXITSTATUS(status) == threw) return {.failure = std::move(bytes)};
  if (WEXITSTATUS(status) != 0 || !is_whole) return {.failure = "its process could not hand back its result"};
  return {std::move(bytes)};
}

}  // namespace

void run_in_workers(std::size_t count, WorkerLimits limits, const std::function<std::string(std::size_t)>& work,
                    const std::function<void(std::size_t, Reply)>& done) {
  // If whoever started us ignores this signal, children would vanish without a status.
  std::signal(SIGCHLD, SIG_DFL);
  std::map<pid_t, Worker> running;
  const auto start = [&, parent = getpid()](std::size_t task) {
    const Worker worker{task, memfd_create("reply", MFD_CLOEXEC)};
    const pid_t child = worker.reply < 0 ? -1 : fork();
    if (child == 0) be_worker(worker, parent, limits.timeout, work);
    if (child > 0) return running.emplace(child, worker).second;
    // Under a login node's limit on processes, go on with those that there are.
    if (running.empty()) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
    close(worker.reply);
    return false;
  };
  for (std::size_t next = 0; next < count || !running.empty();) {
    while (next < count && std::ssize(running) < limits.at_once && start(next)) ++next;
    int status = 0;
    const pid_t child = wait(&status);
    if (child < 0 && errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "cannot wait for a worker");
    if (const auto ended = running.extract(child))
      done(ended.mapped().task, reply_of(ended.mapped(), status, limits.timeout));
  }
}

int workers_that_fit(std::size_t jobs) {
  // A little above the peaks in docs/performance.md, for a run and its baseline.
  const double bytes_each = 50e6 + 2e3 * static_cast<double>(jobs);
  const Machine machine = this_machine();
  return static_cast<int>(
      std::clamp<double>(machine.free_memory.value / bytes_each, 1, machine.cores * machine.threads_per_core));
}

}  // namespace twinrack::cli
