#pragma once

// As the OpenMP standard declares them. clang-tidy cannot parse GCC's <omp.h>, and on Debian installing its own would
// remove that of every other Clang.
extern "C" {
void omp_set_num_threads(int threads);
void omp_set_dynamic(int may_start_fewer);
int omp_get_thread_num();
}
