// kernel NAME SIZE ITERATIONS THREADS. The first rank prints "kernel=NAME seconds=S answer=A check=passed|failed".
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <exception>
#include <utility>

#include "simgrid/kernels/kernel.hpp"

namespace twinrack::kernel {
namespace {

using Entry = std::pair<std::string_view, Outcome (*)(const Call&)>;
constexpr auto entries = std::to_array<Entry>({{"triad", triad},
                                               {"matmul", matmul},
                                               {"jacobi", jacobi},
                                               {"cg", cg},
                                               {"sort", sort},
                                               {"montecarlo", montecarlo},
                                               {"pingpong", pingpong},
                                               {"allreduce", allreduce},
                                               {"checkpoint", checkpoint}});

template <class Number>
bool read_positive(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() && number > 0;
}

int run(int argc, char** argv) {
  Call call{.name = argc > 1 ? argv[1] : ""};
  MPI_Comm_rank(MPI_COMM_WORLD, &call.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &call.ranks);
  const auto* const entry = std::ranges::find(entries, call.name, &Entry::first);
  if (argc != 5 || entry == entries.end() || !read_positive(argv[2], call.size) ||
      !read_positive(argv[3], call.iterations) || !read_positive(argv[4], call.threads)) {
    if (call.rank == 0)
      std::fputs("usage: kernel NAME SIZE ITERATIONS THREADS; see `twinrack kernel --help`\n", stderr);
    return 2;
  }
  start_threads(call);
  const Outcome outcome = entry->second(call);
  std::array worst{outcome.seconds, outcome.passed ? 0.0 : 1.0};
  MPI_Allreduce(MPI_IN_PLACE, worst.data(), 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  const auto [seconds, failed] = worst;
  if (call.rank != 0) return 0;
  std::printf("kernel=%s seconds=%.9g answer=%.17g check=%s\n", argv[1], seconds, outcome.answer,
              failed == 0 ? "passed" : "failed");
  std::fflush(stdout);
  return failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace twinrack::kernel

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int status = 1;
  try {
    status = twinrack::kernel::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kernel: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return status;
}
