#include "app/cli/study/workers.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <map>
#include <memory>
#include <system_error>

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model/base/quantity_text.hpp"
#include "model/formats/memory_file.hpp"
#include "simgrid/launch/this_machine.hpp"

namespace twinrack::cli {
namespace {

/// The status of a worker whose reply is the message of an exception.
constexpr int threw = 3;
/// With `errno` added: it could not write its reply, which is no fault of the simulation.
constexpr int cannot_reply = 100;

/// The reply is a file in memory, so a worker never waits for its parent to read.
struct Worker {
  std::size_t task = 0;
  std::unique_ptr<MemoryFile> reply = std::make_unique<MemoryFile>();
};

[[noreturn]] void be_worker(const Worker& worker, pid_t parent, Seconds timeout,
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
  try {
    worker.reply->append(bytes);
  } catch (const std::system_error& error) {
    status = cannot_reply + error.code().value();
  }
  _exit(status);
}

Reply reply_of(const Worker& worker, int status, Seconds timeout) {
  if (WIFSIGNALED(status)) {
    const int signal = WTERMSIG(status);
    if (signal == SIGPROF)
      return {.failure = fmt::format("it was stopped at the `timeout` of {}", format_duration(timeout))};
    return {.failure = fmt::format("its process was ended by a signal ({}){}", strsignal(signal),
                                   signal == SIGKILL ? "; if memory ran out, try fewer --workers" : "")};
  }
  if (WEXITSTATUS(status) == threw) return {.failure = worker.reply->contents()};
  if (const int cause = WEXITSTATUS(status) - cannot_reply; cause > 0)
    throw std::system_error(cause, std::generic_category(), "a worker cannot hand back its result");
  if (WEXITSTATUS(status) != 0)
    return {.failure = fmt::format("its process exited with status {}", WEXITSTATUS(status))};
  return {worker.reply->contents()};
}

}  // namespace

void run_in_workers(std::size_t count, WorkerLimits limits, const std::function<std::string(std::size_t)>& work,
                    const std::function<void(std::size_t, Reply)>& done) {
  // If whoever started us ignores this signal, children would vanish without a status.
  std::signal(SIGCHLD, SIG_DFL);
  std::map<pid_t, Worker> running;
  const auto start = [&, parent = getpid()](std::size_t task) {
    try {
      Worker worker{task};
      const pid_t child = fork();
      if (child == 0) be_worker(worker, parent, limits.timeout, work);
      if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
      return running.emplace(child, std::move(worker)).second;
    } catch (const std::system_error&) {
      // Under a login node's limits on processes and open files, go on with those that there are.
      if (running.empty()) throw;
      return false;
    }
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
