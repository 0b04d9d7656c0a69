#include "model/commands/twin/twin.hpp"

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace twinrack {

namespace {

/// So that a line may submit about 2,000 jobs, or start the simulation anew about 15 times.
constexpr std::size_t effort_of_a_request = 8'000, effort_of_a_restart = 1'000'000;

}  // namespace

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
  /// It ends as soon as its socket does.
  ~Worker() {
    shutdown(socket, SHUT_RDWR);
    close(socket);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  int socket = -1;

private:
  pid_t id_ = 0;
};

Twin::Twin(std::filesystem::path program) : program_(std::move(program)), worker_(std::make_unique<Worker>(program_)) {}

Twin::~Twin() = default;

void Twin::replace_worker() {
  worker_ = spare_ ? std::move(spare_) : std::make_unique<Worker>(program_);
  effort_ += effort_of_a_restart;
}

TwinAnswer Twin::next_answer() {
  constexpr int patience_ms = 20;
  for (pollfd ready{.fd = worker_->socket, .events = POLLIN}; !gives_up && poll(&ready, 1, patience_ms) <= 0;) continue;
  TwinAnswer answer;
  if (!gives_up && receive_message(worker_->socket, answer)) return answer;
  replace_worker();
  throw Unanswered(gives_up ? "interrupted"
                            : "the simulation behind the terminal has ended, perhaps for lack of memory");
}

TwinAnswer::Kind Twin::exchange(TwinRequest& request) {
  using Kind = TwinAnswer::Kind;
  request.wants_details |= is_ahead_;
  send_message(worker_->socket, request);
  TwinAnswer answer = next_answer();
  if (answer.kind == Kind::Refused) throw InputError({}, answer.error);
  if (answer.kind == Kind::Exhausted) replace_worker();
  is_ahead_ = answer.kind == Kind::WentBack;
  if (answer.kind == Kind::Exhausted || is_ahead_) return answer.kind;

  // Nothing changes before all has come.
  std::vector<TwinAnswer> parts;
  for (; answer.kind == Kind::Part; answer = next_answer()) parts.push_back(std::move(answer));
  const Kind kind = answer.kind;
  static_cast<SiteState&>(state_) = std::move(answer.site);
  has_details_ = request.wants_details;
  effort_ += std::min(effort_of_a_request + answer.effort / 4, effort_of_a_restart);
  parts.push_back(std::move(answer));
  state_.update_jobs(parts.front().known, {}, {});
  for (TwinAnswer& part : parts) state_.update_jobs(part.count, std::move(part.jobs), part.places);
  return kind;
}

bool Twin::play(TwinRequest request) {
  bool is_stuck = false;
  for (TwinAnswer::Kind kind{}; (kind = exchange(request)) != TwinAnswer::Kind::Done;) {
    if (kind != TwinAnswer::Kind::Stuck) continue;
    is_stuck = true;
    request.awaited.clear();
  }
  if (!spare_) spare_ = std::make_unique<Worker>(program_);
  return !is_stuck;
}

}  // namespace twinrack
