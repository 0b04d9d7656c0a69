// Times each answer of the terminal, with a pause between commands as short as a person's quickest. The yardstick is
// the time in which the same terminal simulates the whole of the default week.
#include <algorithm>
#include <chrono>
#include <thread>

#include <fmt/format.h>

#include "model/commands/shell/shell.hpp"

using namespace twinrack;

namespace {

constexpr double target_ms = 50;
constexpr int sessions = 5;

double milliseconds_for(Shell& shell, std::string_view line) {
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  const auto start = std::chrono::steady_clock::now();
  const Reply reply = shell.enter(line);
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  if (reply.status != 0) throw std::runtime_error(fmt::format("{}: {}", line, reply.text()));
  return taken.count();
}

/// By line, the median over several sessions.
std::vector<double> time_lines(const std::string& scene, Seconds moment, const std::vector<std::string>& lines) {
  std::vector<std::vector<double>> times(lines.size());
  for (int session = 0; session < sessions; ++session) {
    Shell shell({.scene = {.scene = scene}});
    shell.move_to(moment);
    for (std::size_t i = 0; i < lines.size(); ++i) times[i].push_back(milliseconds_for(shell, lines[i]));
  }
  std::vector<double> medians;
  for (std::vector<double>& some : times) {
    std::ranges::sort(some);
    medians.push_back(some[some.size() / 2]);
  }
  return medians;
}

}  // namespace

int main() try {
  const std::vector<std::string> lines{"j=$(sbatch --parsable hello.sh)",
                                       "sbatch --array=1-100 hello.sh",
                                       "squeue",
                                       "squeue --start",
                                       "sinfo",
                                       "scontrol show job $j",
                                       "sprio",
                                       "sshare -a",
                                       "sacct -a",
                                       "seff $j",
                                       "ml foss/2021b",
                                       "srun -p cpu_int -t 5 hostname",
                                       "salloc -p cpu_int -t 5",
                                       "exit",
                                       "sleep 1h",
                                       "ls",
                                       "cat hello.sh",
                                       "scancel --me"};
  const std::array columns{time_lines("idle-phoebe", {}, lines), time_lines("phoebe-week", hour, lines),
                           time_lines("phoebe-week", day * 6, lines)};
  fmt::print("{:<34}{:>12}{:>14}{:>14}\n", "ms, median of 5", "idle Phoebe", "week, hour 1", "week, day 6");
  double slowest = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    fmt::print("{:<34}{:>12.1f}{:>14.1f}{:>14.1f}\n", lines[i], columns[0][i], columns[1][i], columns[2][i]);
    slowest = std::max({slowest, columns[0][i], columns[1][i], columns[2][i]});
  }
  fmt::print("yardstick: `sleep 7d` on the week takes {:.0f} ms\n",
             time_lines("phoebe-week", {}, {"sleep 7d"}).front());
  fmt::print("slowest {:.1f} ms, target {}: {}\n", slowest, target_ms, slowest <= target_ms ? "met" : "MISSED");
  return slowest <= target_ms ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
