#include "model/commands/twin/twin.hpp"

#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace twinrack {

class Twin::Worker {
public:
  explicit Worker(std::string program) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a socket");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    // Out of reach of the terminal's Ctrl-C.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::string command = "shell-worker";
    const std::array<char*, 3> arguments{program.data(), command.data(), nullptr};
    const int error = posix_spawn(&id_, program.c_str(), &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    socket = ends[0];
    if (error == 0) return;
    close(socket);
    throw std::system_error(error, std::generic_category(), "cannot start " + program);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    stop();
    close(socket);
    waitpid(id_, nullptr, 0);
  }

  void stop() const { kill(id_, SIGKILL); }

  int socket = -1;

private:
  pid_t id_ = 0;
};

Twin::Twin(std::filesystem::path program) : program_(std::move(program)), worker_(std::make_unique<Worker>(program_)) {}

Twin::~Twin() = default;

void Twin::abandon() {
  const std::lock_guard lock(mutex_);
  is_abandoned_ = true;
  worker_->stop();
}

void Twin::replace_worker() {
  const std::lock_guard lock(mutex_);
  if (is_abandoned_) throw std::runtime_error("the terminal was closed");
  worker_ = spare_ ? std::move(spare_) : std::make_unique<Worker>(program_);
  is_new_ = true;
}

TwinAnswer Twin::ask(const TwinRequest& request) {
  TwinAnswer answer;
  if (!send_message(worker_->socket, request) || !receive_message(worker_->socket, answer)) {
    replace_worker();
    throw std::runtime_error("the simulation behind the terminal has ended unexpectedly");
  }
  if (!answer.error.empty()) throw InputError({}, answer.error);
  return answer;
}

bool Twin::play(const TwinRequest& request) {
  TwinAnswer answer = ask(request);
  if (answer.must_restart) {
    replace_worker();
    answer = ask(request);
  }
  const bool is_stuck = answer.is_stuck;
  if (is_stuck) {
    replace_worker();
    answer = ask({request.scene, request.until});
  }
  if (std::exchange(is_new_, false)) state_.jobs.clear();
  std::vector<JobRecord> changed = std::exchange(answer.state.jobs, std::move(state_.jobs));
  state_ = std::move(answer.state);
  if (!changed.empty()) state_.jobs.resize(std::max<std::size_t>(state_.jobs.size(), answer.places.back() + 1));
  for (std::size_t i = 0; i < changed.size(); ++i) state_.jobs[answer.places[i]] = std::move(changed[i]);
  if (!spare_) spare_ = std::make_unique<Worker>(program_);
  return !is_stuck;
}

}  // namespace twinrack
