/* A user's own program. timing pingpong|allreduce BYTES... prints the seconds that each size takes: one way between the
 * first and the last rank, or for one sum of floats over all ranks. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { repeats = 4 };

static void ping_pong(char* buffer, int bytes, int rank, int last) {
  if (rank == 0) MPI_Send(buffer, bytes, MPI_BYTE, last, 0, MPI_COMM_WORLD);
  if (rank == 0 || rank == last) MPI_Recv(buffer, bytes, MPI_BYTE, last - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == last) MPI_Send(buffer, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int is_ping_pong = strcmp(argv[1], "pingpong") == 0;
  for (int i = 2; i < argc; ++i) {
    const int bytes = atoi(argv[i]);
    char* const buffer = calloc(2 * bytes + 1, 1);
    double start = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    /* The first repeat waits for the ranks that left the barrier last. */
    for (int done = -1; done < repeats; ++done) {
      if (done == 0) start = MPI_Wtime();
      if (is_ping_pong) {
        ping_pong(buffer, bytes, rank, ranks - 1);
      } else {
        MPI_Allreduce(buffer, buffer + bytes, bytes / 4, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
      }
    }
    if (rank == 0) printf("%.9g\n", (MPI_Wtime() - start) / repeats / (is_ping_pong ? 2 : 1));
    free(buffer);
  }
  MPI_Finalize();
  return 0;
}
