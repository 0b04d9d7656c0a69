// Times each answer of the terminal, with a pause between commands as short as a person's quickest. The yardstick is
// the time in which the same terminal simulates the whole of the default week.
#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <thread>

#include <fmt/format.h>

#include "model/commands/shell/shell.hpp"

using namespace twinrack;

namespace {

constexpr double target_ms = 50;
constexpr int sessions = 5;

double milliseconds_of(const std::function<void()>& act) {
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  const auto start = std::chrono::steady_clock::now();
  act();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double milliseconds_for(Shell& shell, std::string_view line) {
  return milliseconds_of([&] {
    if (const Reply reply = shell.enter(line); reply.status != 0)
      throw std::runtime_error(fmt::format("{}: {}", line, reply.text()));
  });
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

/// The slowest of going back a minute, an hour and a day from the end of the week.
double slowest_rewind() {
  Shell shell({.scene = {.scene = "phoebe-week"}});
  double slowest = 0;
  for (const Seconds back : {minute, hour, day}) {
    shell.move_to(week);
    slowest = std::max(slowest, milliseconds_of([&] { shell.move_to(week - back); }));
  }
  return slowest;
}

/// Each should take about ten times as long with ten times the tasks.
void time_long_queues() {
  const std::vector<std::string> lines{
      "sbatch -a 1-$N --wrap 'sleep 60'", "squeue", "squeue -r", "sleep 1", "wait", "sacct", "cat slurm-*"};
  std::vector<std::vector<double>> columns;
  for (const int tasks : {10'000, 100'000}) {
    Shell shell({.scene = {.settings = {"slurm.MaxArraySize=1000001"}}});
    shell.enter(fmt::format("N={}", tasks));
    columns.emplace_back();
    for (const std::string& line : lines) columns.back().push_back(milliseconds_for(shell, line));
  }
  fmt::print("{:<34}{:>12}{:>14}\n", "ms, with N tasks", "10,000", "100,000");
  for (std::size_t i = 0; i < lines.size(); ++i)
    fmt::print("{:<34}{:>12.1f}{:>14.1f}\n", lines[i], columns[0][i], columns[1][i]);
}

}  // namespace

int main() try {
  const std::vector<std::string> lines{"j=$(sbatch --parsable hello.sh)",
                                       "sbatch --array=1-100 hello.sh",
                                       "squeue",
                                       "squeue --start",
                                       "sbatch --test-only hello.sh",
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
  const double rewind = slowest_rewind();
  slowest = std::max(slowest, rewind);
  fmt::print("going back by up to a day takes {:.1f} ms\n", rewind);
  time_long_queues();
  fmt::print("yardstick: `sleep 7d` on the week takes {:.0f} ms\n",
             time_lines("phoebe-week", {}, {"sleep 7d"}).front());
  fmt::print("slowest {:.1f} ms, target {}: {}\n", slowest, target_ms, slowest <= target_ms ? "met" : "MISSED");
  return slowest <= target_ms ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
