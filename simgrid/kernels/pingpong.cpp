// The first rank sends a message to the last, which sends it back. The answer is the mean byte of the last echo.
#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "simgrid/kernels/array.hpp"
#include "simgrid/kernels/kernel.hpp"

namespace twinrack::kernel {

Outcome pingpong(const Call& call) {
  if (call.ranks < 2) throw std::invalid_argument("pingpong needs at least 2 ranks");
  const int last = call.ranks - 1;
  const int bytes = call.rank == 0 || call.rank == last ? static_cast<int>(call.size) : 0;
  const auto message = filled(bytes, [](std::int64_t i) { return static_cast<std::uint8_t>(random_bits(i)); });
  const auto echo = allocate<std::uint8_t>(bytes);
  const auto there_and_back = [&](int times) {
    for (int done = 0; done < times; ++done) {
      if (call.rank == 0) {
        MPI_Send(message.get(), bytes, MPI_BYTE, last, 0, MPI_COMM_WORLD);
        MPI_Recv(echo.get(), bytes, MPI_BYTE, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      } else if (call.rank == last) {
        MPI_Recv(echo.get(), bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(echo.get(), bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
      }
    }
  };

  // The first messages set up the connection.
  there_and_back(std::min(call.iterations / 10 + 1, 100));
  std::fill_n(echo.get(), bytes, 0);
  const double seconds = timed([&] { there_and_back(call.iterations); });

  return {seconds, std::accumulate(echo.get(), echo.get() + bytes, 0.0) / static_cast<double>(call.size),
          std::equal(echo.get(), echo.get() + bytes, message.get())};
}

}  // namespace twinrack::kernel
