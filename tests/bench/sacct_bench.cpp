// Times whole `twinrack inspect` processes on made-up `sacct -P` listings of JOBS jobs (by default 500,000). The
// yardstick is md5sum of the same file, timed in turn with each run.
#include <fstream>
#include <random>

#include <fmt/format.h>

#include "model/base/calendar.hpp"
#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "tests/bench/cost.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

constexpr double target_mb_per_s = 100;

struct Listing {
  const char* name;
  bool is_narrow, has_steps;
  int unused_columns;
};

/// Every job has a name of its own, and submissions are a little out of order.
void write_listing(const Listing& listing, int jobs, const std::filesystem::path& path) {
  std::string header = "JobID|User|Submit|Start|End|Elapsed|State|NCPUS";
  std::string unused;
  if (!listing.is_narrow)
    header += "|Account|Partition|Eligible|Timelimit|NNodes|ReqMem|ReqTRES|AllocTRES|NodeList|JobName";
  for (int column = 0; column < listing.unused_columns; ++column) {
    header += fmt::format("|Unused{}", column);
    unused += column % 2 == 0 ? "|" : "|12345K";
  }
  std::ofstream out(path);
  out << header << '\n';
  std::mt19937 random(1);
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  const Calendar calendar;
  for (int id = 1; id <= jobs; ++id) {
    const Seconds submit{10.0 * id + below(12)};
    const Seconds start = submit + Seconds{1} * below(3'000);
    const Seconds runtime = Seconds{1} * below(20'000);
    const int user = below(300), cpus = 1 << below(7);
    const std::string submitted = calendar.format(submit);
    std::string rest = fmt::format("{}|{}|{}|{}|COMPLETED|{}", submitted, calendar.format(start),
                                   calendar.format(start + runtime), format_slurm_duration(runtime), cpus);
    if (!listing.is_narrow) {
      rest += fmt::format(
          "|account{0}|cpu|{1}|12:00:00|1|{3}G|cpu={2},mem={3}G,node=1|billing={2},cpu={2},mem={3}G,node=1|n{4}|job_{5}"
          "{6}",
          user % 20, submitted, cpus, 2 * cpus, 1 + below(900), id, unused);
    }
    out << fmt::format("{}|user{}|{}\n", id, user, rest);
    if (listing.has_steps) out << fmt::format("{0}.batch||{1}\n{0}.extern||{1}\n", id, rest);
  }
}

/// False if the target is missed.
bool time_listing(const Listing& listing, int jobs) {
  const auto path = std::filesystem::temp_directory_path() / fmt::format("twinrack-bench-{}.sacct", getpid());
  write_listing(listing, jobs, path);
  const double megabytes = static_cast<double>(file_size(path)) / 1e6;
  Cost best{never, never};
  Seconds yardstick = never;
  for (int round = 0; round < 3; ++round) {
    yardstick = std::min(yardstick, cost_of({"md5sum", path}).cpu);
    const Cost cost = cost_of({built_twinrack(), "inspect", path});
    best = {std::min(best.wall, cost.wall), std::min(best.cpu, cost.cpu), cost.peak_mb};
  }
  remove(path);
  const bool met = megabytes / best.wall.value >= target_mb_per_s;
  fmt::print("{:<28}{:>7.0f}{:>11.0f}{:>10.0f}{:>13.0f}{:>9}{}\n", listing.name, megabytes, megabytes / best.wall.value,
             megabytes / best.cpu.value, megabytes / yardstick.value, best.peak_mb, met ? "" : "  missed");
  return met;
}

}  // namespace

int main(int count, char** arguments) try {
  const int jobs = count > 1 ? to_number<int>(arguments[1]).value() : 500'000;
  fmt::print("{:<28}{:>7}{:>11}{:>10}{:>13}{:>9}\n", counted(jobs, "job"), "MB", "wall MB/s", "CPU MB/s", "md5sum MB/s",
             "peak MB");
  bool all_met = true;
  for (const Listing& listing :
       {Listing{"8 columns", true, false, 0}, Listing{"8 columns, with steps", true, true, 0},
        Listing{"18 columns", false, false, 0}, Listing{"18 columns, with steps", false, true, 0},
        Listing{"108 columns", false, false, 90}, Listing{"108 columns, with steps", false, true, 90}}) {
    all_met &= time_listing(listing, jobs);
  }
  return all_met ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
