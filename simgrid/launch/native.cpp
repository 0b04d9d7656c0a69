#include "simgrid/launch/native.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/work/kernels.hpp"
#include "simgrid/launch/free_memory.hpp"
#include "simgrid/launch/interference.hpp"
#include "simgrid/launch/kernel_program.hpp"

namespace twinrack {
namespace {

using Words = std::vector<std::string>;

/// What an Open MPI process takes before it has any data.
constexpr Bytes memory_of_a_rank{16e6};

int ranks_on_each_host(const KernelCall& call, const Words& hosts) {
  const int count = std::max(1, static_cast<int>(hosts.size()));
  return (call.ranks + count - 1) / count;
}

Words srun_words(const KernelCall& call, const Words& hosts) {
  Words words{"srun",
              "--overlap",
              "--cpu-bind=none",
              "--kill-on-bad-exit=1",
              fmt::format("--nodes={}", std::max<std::size_t>(1, hosts.size())),
              fmt::format("--ntasks={}", call.ranks),
              fmt::format("--ntasks-per-node={}", ranks_on_each_host(call, hosts)),
              fmt::format("--cpus-per-task={}", call.threads)};
  if (!hosts.empty()) {
    words.push_back(fmt::format("--nodelist={}", fmt::join(hosts, ",")));
  } else if (const char* const here = std::getenv("SLURMD_NODENAME")) {
    words.push_back(fmt::format("--nodelist={}", here));
  }
  // Debian's Open MPI starts only through PMIx, which is seldom a site's default.
  if (std::getenv("SLURM_MPI_TYPE") == nullptr) words.emplace_back("--mpi=pmix");
  return words;
}

Words mpirun_words(const KernelCall& call, const Words& hosts) {
  // The kernel binds its own threads. Open MPI would put all those of a rank on one core.
  Words words{"mpirun", "--allow-run-as-root",     "--oversubscribe", "--bind-to", "none",
              "-n",     std::to_string(call.ranks)};
  if (hosts.empty()) {
    // Shared memory alone: looking for network adapters would take longer than most kernels.
    words.insert(words.end(), {"--mca", "pml", "ob1", "--mca", "btl", "self,vader"});
  } else {
    Words slots;
    for (const std::string& host : hosts) slots.push_back(fmt::format("{}:{}", host, ranks_on_each_host(call, hosts)));
    words.insert(words.end(), {"--host", fmt::to_string(fmt::join(slots, ","))});
  }
  return words;
}

}  // namespace

KernelResult run_native(const KernelCall& call, const NativeOptions& options) {
  const std::filesystem::path program = helper_path("kernel");
  if (!exists(program)) return {.failure = fmt::format("{} is missing; `./dev build` makes it", program.string())};

  Words hosts = options.hosts;
  hosts.resize(std::min<std::size_t>(hosts.size(), call.ranks));
  const Bytes needed = (memory_of(call) / call.ranks + memory_of_a_rank) * ranks_on_each_host(call, hosts);
  if (const Bytes free = free_memory(); needed > free) {
    return {.failure =
                fmt::format("it needs {} of memory and this machine has {} free; use a smaller size or fewer ranks",
                            format_amount(needed.value, "B"), format_amount(free.value, "B"))};
  }

  Words command = std::getenv("SLURM_JOB_ID") == nullptr ? mpirun_words(call, hosts) : srun_words(call, hosts);
  command.push_back(program);
  for (std::string& argument : kernel_arguments(call)) command.push_back(std::move(argument));
  const std::string threads = std::to_string(call.threads);
  std::map<std::string, std::string> environment{
      {"OMP_NUM_THREADS", threads}, {"OPENBLAS_NUM_THREADS", threads}, {"OMP_PROC_BIND", "false"}};
  if (ranks_on_each_host(call, hosts) * call.threads > usable_cpus()) {
    // A thread that spins while it waits would keep the one that it waits for off the core.
    environment.insert({{"OMP_WAIT_POLICY", "passive"}, {"OMPI_MCA_mpi_yield_when_idle", "1"}});
  }
  return kernel_result(run_process(command, options.timeout, environment));
}

}  // namespace twinrack
