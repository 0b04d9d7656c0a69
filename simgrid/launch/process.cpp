// The only file that includes Boost.Process, which is slow to compile.
#include "simgrid/launch/process.hpp"

#include <chrono>
#include <csignal>
#include <cstdio>
#include <memory>
#include <thread>
#include <utility>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

namespace process = boost::process;

/// For mpirun to end its ranks and clear away its files.
constexpr Seconds time_to_tidy{5};

/// A file in memory. Unlike a pipe it needs no reader while the program runs, so it takes no core from a measurement.
class Capture {
public:
  Capture() : file_(fdopen(memfd_create("output", MFD_CLOEXEC), "w+"), std::fclose) {
    if (!file_) throw std::system_error(errno, std::generic_category());
  }

  std::FILE* file() const { return file_.get(); }
  std::string text(std::size_t most) const {
    std::string text(std::min<std::size_t>(most, lseek(fileno(file()), 0, SEEK_END)), '\0');
    std::rewind(file());
    text.resize(std::fread(text.data(), 1, text.size(), file()));
    return text;
  }

private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Boost's own search would have every twinrack command load Boost.Filesystem.
std::string find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  const char* const path = std::getenv("PATH");
  for (const std::string_view folder : split(path == nullptr ? "/usr/bin:/bin" : path, ":")) {
    std::string file = fmt::format("{}/{}", folder, name);
    if (access(file.c_str(), X_OK) == 0) return file;
  }
  return {};
}

/// Leaves the child unreaped, so that its id still names its process group and no other.
bool ends_within(pid_t child, Seconds limit) {
  using Clock = std::chrono::steady_clock;
  for (const Clock::time_point start = Clock::now();; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    siginfo_t ended{};
    if (waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) return true;
    if (std::chrono::duration<double>(Clock::now() - start).count() >= limit.value) return false;
  }
}

void tie_to(pid_t parent) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGTERM, SIG_DFL);
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(1);
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& command, Seconds timeout,
                          const std::map<std::string, std::string>& environment, std::size_t most_output) {
  const std::string name = std::filesystem::path(command.front()).filename();
  const std::string program = find_program(command.front());
  if (program.empty()) return {.failure = fmt::format("{} is not on PATH; install it or load its module", name)};
  process::environment variables = boost::this_process::environment();
  for (const auto& [variable, value] : environment) variables[variable] = value;

  try {
    const Capture output;
    const Capture errors;
    process::child child(
        process::exe = program, process::args = std::vector(command.begin() + 1, command.end()), variables,
        (process::std_in < process::null), (process::std_out > output.file()), (process::std_err > errors.file()),
        process::extend::on_exec_setup = [parent = getpid()](auto&) { tie_to(parent); });
    ProcessResult result{.timed_out = !ends_within(child.id(), timeout)};
    if (result.timed_out) {
      kill(-child.id(), SIGTERM);
      ends_within(child.id(), time_to_tidy);
    }
    kill(-child.id(), SIGKILL);
    child.wait();
    const int status = child.native_exit_code();
    if (result.timed_out) {
      result.failure = fmt::format("{} was stopped after {}", name, format_duration(timeout));
    } else if (WIFSIGNALED(status)) {
      result.failure = fmt::format("{} was ended by signal {}", name, WTERMSIG(status));
    } else if (WEXITSTATUS(status) != 0) {
      result.failure = fmt::format("{} exited with status {}", name, WEXITSTATUS(status));
    }
    result.output = output.text(most_output);
    result.errors = errors.text(most_output);
    return result;
  } catch (const std::system_error& error) {
    return {.failure = fmt::format("cannot start {}: {}", program, error.code().message())};
  }
}

std::filesystem::path helper_path(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/twinrack" / name;
}

}  // namespace twinrack
