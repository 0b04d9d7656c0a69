#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <fmt/core.h>
#include <unistd.h>

#include "model/commands/twin/twin_server.hpp"
#include "tests/fuzz/targets.hpp"

namespace {
const twinrack::fuzz::Target* chosen = nullptr;
}

/// libFuzzer leaves alone an argument such as --sacct, which names the target.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  using namespace twinrack;
  const std::string_view first = *count > 1 ? (*arguments)[1] : "";
  // The terminal starts bin/twinrack as its worker. In this build that is a link to this program.
  if (first == "shell-worker") {
    serve_terminal(STDIN_FILENO, fuzz::stage_without_simgrid());
    std::_Exit(0);
  }
  for (const fuzz::Target& target : fuzz::targets()) {
    if (first == fmt::format("--{}", target.name)) chosen = &target;
  }
  if (chosen != nullptr) return 0;
  fmt::print(stderr, "the first argument names a target, such as --sacct\n");
  std::_Exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  (*chosen)({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
