// These take the place of SMPI's own, by way of MPI's profiling interface.
#include <cstring>
#include <vector>

#include <mpi.h>
#include <simgrid/s4u/Barrier.hpp>

#include "model/work/mpi_protocol.hpp"
#include "simgrid/smpi/smpi_hooks.hpp"

/// SimGrid exports its algorithms but installs no header for them, and its settings choose one for all sizes.
namespace simgrid::smpi {
int allreduce__rdb(const void*, void*, int, MPI_Datatype, MPI_Op, MPI_Comm);
int allreduce__lr(const void*, void*, int, MPI_Datatype, MPI_Op, MPI_Comm);
int allreduce__rab_rdb(const void*, void*, int, MPI_Datatype, MPI_Op, MPI_Comm);
}  // namespace simgrid::smpi

/// The kernels use it only to start their clocks together. One made of messages would let ranks go microseconds apart.
int MPI_Barrier(MPI_Comm comm) {
  int ranks = 0;
  MPI_Comm_size(comm, &ranks);
  // One for all ranks, and never destroyed: SimGrid is gone by then.
  static auto* const barrier = new simgrid::s4u::BarrierPtr(simgrid::s4u::Barrier::create(ranks));
  (*barrier)->wait();
  return MPI_SUCCESS;
}

/// SMPI's own sums in no time.
int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  using namespace twinrack;
  int rank = 0;
  int ranks = 0;
  int item_bytes = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  MPI_Type_size(datatype, &item_bytes);
  if (ranks == 1) return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);

  const std::size_t bytes = static_cast<std::size_t>(count) * item_bytes;
  const Bytes size{static_cast<double>(bytes)};
  kernel::stream_on_one_core(allreduce_arithmetic(size, ranks, rank));

  // SimGrid's ring would sum what is left over from equal shares in a second allreduce.
  const AllreduceMethod method = allreduce_method(size, ranks);
  const int padded = method == AllreduceMethod::Ring ? (count + ranks - 1) / ranks * ranks : count;
  std::vector<char> own(static_cast<std::size_t>(padded) * item_bytes);
  std::vector<char> sums(own.size());
  std::memcpy(own.data(), sendbuf == MPI_IN_PLACE ? recvbuf : sendbuf, bytes);
  const auto reduce = method == AllreduceMethod::Doubling ? simgrid::smpi::allreduce__rdb
                      : method == AllreduceMethod::Ring   ? simgrid::smpi::allreduce__lr
                                                          : simgrid::smpi::allreduce__rab_rdb;
  const int status = reduce(own.data(), sums.data(), padded, datatype, op, comm);
  std::memcpy(recvbuf, sums.data(), bytes);
  return status;
}
