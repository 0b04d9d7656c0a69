#include "simgrid/launch/interference.hpp"

#include <fstream>
#include <string>

#include <sched.h>
#include <sys/times.h>
#include <unistd.h>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

cpu_set_t own_cpus() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) {
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) CPU_SET(cpu, &cpus);
  }
  return cpus;
}

}  // namespace

int usable_cpus() {
  const cpu_set_t cpus = own_cpus();
  return CPU_COUNT(&cpus);
}

double Interference::cpus_taken() const {
  return (time_of_others() - before_).value /
         std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

Seconds Interference::time_of_others() {
  const cpu_set_t cpus = own_cpus();
  double ticks = 0;
  std::ifstream file("/proc/stat");
  for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
    const std::vector<std::string_view> columns = split(line, " ");
    const std::optional<int> cpu = to_number<int>(columns[0].substr(3));
    if (!cpu || columns.size() < 9 || !CPU_ISSET(*cpu, &cpus)) continue;
    // user, nice, system, irq, softirq and steal
    for (const int busy : {1, 2, 3, 6, 7, 8}) ticks += to_number<double>(columns[busy]).value_or(0);
  }
  tms own{};
  times(&own);
  ticks -= static_cast<double>(own.tms_utime + own.tms_stime + own.tms_cutime + own.tms_cstime);
  return {ticks / static_cast<double>(sysconf(_SC_CLK_TCK))};
}

}  // namespace twinrack
