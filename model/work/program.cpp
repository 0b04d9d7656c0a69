#include "model/work/program.hpp"

#include <fmt/core.h>

namespace twinrack {

std::string to_string(const KernelCall& call) {
  return fmt::format("{} size={} iterations={} ranks={} threads={}", call.name.str(), call.size, call.iterations,
                     call.ranks, call.threads);
}

Work scaled(Work work, double factor) {
  for (Flops* amount : {&work.flops, &work.gpu.flops}) *amount = *amount * factor;
  for (Bytes* amount : {&work.stream, &work.read, &work.write, &work.home, &work.scratch_read, &work.scratch_write,
                        &work.gpu.stream, &work.gpu.copy, &work.gpu.peer}) {
    *amount = *amount * factor;
  }
  for (Exchange& exchange : work.mpi) exchange.count *= factor;
  return work;
}

}  // namespace twinrack
