#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>

#include <fmt/core.h>
#include <unistd.h>

#include "model/commands/twin/twin_server.hpp"
#include "tests/fuzz/targets.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

namespace {

const twinrack::fuzz::Target* chosen = nullptr;

constexpr auto edge_numbers = std::to_array<std::string_view>(
    {"", "0", "-1", "0.5", "1e-300", "1e300", "nan", "32768", "65535", "1000001", "99999999", "2147483647",
     "2147483648", "-2147483648", "4294967295", "999999999999", "9223372036854775807", "-9223372036854775808"});

void put_edge_number(std::string& text, std::minstd_rand& random) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t digit = text.find_first_of(digits, random() % (text.size() + 1));
  if (digit == std::string::npos) return;
  const std::size_t first = text.find_last_not_of(digits, digit) + 1;
  text.replace(first, text.find_first_not_of(digits, digit) - first, edge_numbers.at(random() % edge_numbers.size()));
}

}  // namespace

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

/// Changes of bytes seldom make a number that overflows, so half of all changes put in such numbers instead.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 2 == 0) return LLVMFuzzerMutate(bytes, size, most);
  std::string text(reinterpret_cast<const char*>(bytes), size);
  for (auto count = 1 + random() % 3; count > 0; --count) put_edge_number(text, random);
  return text.copy(reinterpret_cast<char*>(bytes), most);
}
