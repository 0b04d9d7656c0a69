// The only file that includes Boost.Process, which is slow to compile.
#include "simgrid/launch/process.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/memory_file.hpp"

namespace twinrack {
namespace {

namespace process = boost::process;

/// For mpirun to end its ranks and clear away its files.
constexpr Seconds time_to_tidy{5};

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

/// As "NAME=VALUE". Boost 1.74's own class reads past the end of a variable that is shorter than the name looked for.
std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!changes.contains(variable.substr(0, variable.find('=')))) variables.push_back(variable);
  }
  for (const auto& [name, value] : changes) variables.push_back(fmt::format("{}={}", name, value));
  return variables;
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
  std::vector<std::string> variables = environment_with(environment);
  std::vector<char*> entries(variables.size() + 1);
  std::ranges::transform(variables, entries.begin(), [](std::string& variable) { return variable.data(); });

  try {
    // No reader takes a core from a measurement.
    const MemoryFile output;
    const MemoryFile errors;
    process::child child(
        process::exe = program, process::args = std::vector(command.begin() + 1, command.end()),
        (process::std_in < process::null), process::extend::on_exec_setup = [&, parent = getpid()](auto& launch) {
          launch.env = entries.data();
          dup2(output.descriptor(), STDOUT_FILENO);
          dup2(errors.descriptor(), STDERR_FILENO);
          tie_to(parent);
        });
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
    result.output = output.contents(most_output);
    result.errors = errors.contents(most_output);
    return result;
  } catch (const std::system_error& error) {
    return {.failure = fmt::format("cannot start {}: {}", program, error.code().message())};
  }
}

std::filesystem::path helper_path(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/twinrack" / name;
}

}  // namespace twinrack
