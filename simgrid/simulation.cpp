#include "simgrid/simulation.hpp"

#include <filesystem>
#include <future>
#include <stdexcept>

#include <dlfcn.h>

#include "simgrid/engine/module.hpp"
#include "simgrid/launch/native.hpp"
#include "simgrid/launch/process.hpp"

namespace twinrack {
namespace {

using StartEngine = decltype(&twinrack_start_engine);

StartEngine load_module() {
  const std::filesystem::path file = helper_path("engine.so");
  void* const library = dlopen(file.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  void* const entry = library == nullptr ? nullptr : dlsym(library, "twinrack_start_engine");
  if (entry == nullptr) throw std::runtime_error(std::string("cannot load SimGrid: ") + dlerror());
  return reinterpret_cast<StartEngine>(entry);
}

const std::shared_future<StartEngine>& loading() {
  // Deferred is for where no thread can be had, as under a login node's limit on processes.
  static const std::shared_future<StartEngine> future =
      std::async(std::launch::async | std::launch::deferred, load_module);
  return future;
}

Measurement measure_natively(const KernelCall& call, Seconds timeout) {
  KernelResult result = run_native(call, {.timeout = timeout});
  return {result.timed_out ? timeout : result.time, std::move(result.failure)};
}

}  // namespace

void start_loading_simgrid() { loading(); }

void finish_loading_simgrid() { loading().get(); }

Stage simgrid_stage(const ProgressCallback& progress) {
  const auto start_machine = [](const Cluster& cluster, bool runs_steps) -> SimulatedMachine& {
    return *loading().get()(cluster, runs_steps);
  };
  return {start_machine, measure_natively, progress};
}

Run simulate(Scene scene, const ProgressCallback& progress) {
  return play_out(std::move(scene), simgrid_stage(progress));
}

}  // namespace twinrack
