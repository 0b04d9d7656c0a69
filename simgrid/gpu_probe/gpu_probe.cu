// Measures the first visible GPU and prints one JSON object. Each figure is the best of several runs whose result was
// checked. On any fault it prints the cause to standard error and exits with 1.
#include <algorithm>
#include <cstdio>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <cublas_v2.h>
#include <cuda_runtime.h>

namespace {

constexpr int threads_per_block = 256;

void require(bool holds, const char* fault) {
  if (!holds) throw std::runtime_error(fault);
}
void check(cudaError_t status, const char* doing) {
  if (status != cudaSuccess) throw std::runtime_error(std::string(doing) + ": " + cudaGetErrorString(status));
}
void check(cublasStatus_t status, const char* doing) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string(doing) + ": cuBLAS status " + std::to_string(status));
}

using Doubles = std::unique_ptr<double[], cudaError_t (*)(void*)>;

Doubles on_gpu(std::size_t count) {
  double* numbers = nullptr;
  check(cudaMalloc(&numbers, count * sizeof(double)), "allocating GPU memory");
  return {numbers, cudaFree};
}

Doubles pinned(std::size_t count) {
  double* numbers = nullptr;
  check(cudaMallocHost(&numbers, count * sizeof(double)), "pinning host memory");
  return {numbers, cudaFreeHost};
}

std::vector<double> fetched(const Doubles& numbers, std::size_t count) {
  std::vector<double> copy(count);
  check(cudaMemcpy(copy.data(), numbers.get(), count * sizeof(double), cudaMemcpyDeviceToHost), "copying from the GPU");
  return copy;
}

/// Small whole numbers, so that sums of their products are exact in any order.
__host__ __device__ double pattern(std::size_t index, int period) { return static_cast<double>(index % period + 1); }

__device__ std::size_t own_index() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__global__ void fill(double* numbers, std::size_t count, int period) {
  if (const std::size_t i = own_index(); i < count) numbers[i] = pattern(i, period);
}

__global__ void triad(double* __restrict__ a, const double* __restrict__ b, const double* __restrict__ c, double scale,
                      std::size_t count) {
  if (const std::size_t i = own_index(); i < count) a[i] = b[i] + scale * c[i];
}

unsigned blocks_for(std::size_t count) { return static_cast<unsigned>((count - 1) / threads_per_block + 1); }

Doubles filled(std::size_t count, int period) {
  Doubles numbers = on_gpu(count);
  fill<<<blocks_for(count), threads_per_block>>>(numbers.get(), count, period);
  check(cudaGetLastError(), "starting a kernel");
  return numbers;
}

/// The first run loads code and wakes the clocks, and so is never the best.
template <class Action>
double best_seconds(int runs, Action action) {
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  check(cudaEventCreate(&start), "making a timer");
  check(cudaEventCreate(&end), "making a timer");
  float best_ms = std::numeric_limits<float>::max();
  for (int run = 0; run < runs; ++run) {
    check(cudaEventRecord(start), "starting a timer");
    action();
    check(cudaGetLastError(), "starting a kernel");
    check(cudaEventRecord(end), "stopping a timer");
    check(cudaEventSynchronize(end), "running a kernel");
    float ms = 0;
    check(cudaEventElapsedTime(&ms, start, end), "reading a timer");
    best_ms = std::min(best_ms, ms);
  }
  cudaEventDestroy(start);
  cudaEventDestroy(end);
  require(best_ms > 0, "a run took no measurable time");
  return best_ms / 1e3;
}

double triad_bytes_per_s(std::size_t count) {
  constexpr double scale = 3;
  const Doubles a = filled(count, 1);
  const Doubles b = filled(count, 7);
  const Doubles c = filled(count, 11);
  const double seconds = best_seconds(
      10, [&] { triad<<<blocks_for(count), threads_per_block>>>(a.get(), b.get(), c.get(), scale, count); });
  const std::vector<double> result = fetched(a, count);
  for (std::size_t i = 0; i < count; ++i)
    require(result[i] == pattern(i, 7) + scale * pattern(i, 11), "the triad gave a wrong answer");
  return 3.0 * sizeof(double) * count / seconds;
}

double dgemm_flops_per_s(int rows) {
  const std::size_t n = rows;
  const Doubles a = filled(n * n, 7);
  const Doubles b = filled(n * n, 11);
  const Doubles c = filled(n * n, 1);
  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas), "starting cuBLAS");
  const double one = 1;
  const double zero = 0;
  const double seconds = best_seconds(4, [&] {
    check(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, rows, rows, rows, &one, a.get(), rows, b.get(), rows, &zero,
                      c.get(), rows),
          "multiplying");
  });
  cublasDestroy(blas);

  // One element of every row and every column.
  const std::vector<double> product = fetched(c, n * n);
  for (std::size_t row = 0; row < n; ++row) {
    const std::size_t column = n - 1 - row;
    double expected = 0;
    for (std::size_t k = 0; k < n; ++k) expected += pattern(k * n + row, 7) * pattern(column * n + k, 11);
    require(product[column * n + row] == expected, "the matrix product gave a wrong answer");
  }
  return 2.0 * n * n * n / seconds;
}

/// To the GPU and back in turn, from pinned memory.
double copy_bytes_per_s(std::size_t count) {
  const std::size_t bytes = count * sizeof(double);
  const Doubles sent = pinned(count);
  const Doubles returned = pinned(count);
  const Doubles there = on_gpu(count);
  for (std::size_t i = 0; i < count; ++i) sent[i] = pattern(i, 13);
  std::fill_n(returned.get(), count, 0.0);
  const double seconds = best_seconds(5, [&] {
    check(cudaMemcpyAsync(there.get(), sent.get(), bytes, cudaMemcpyHostToDevice), "copying to the GPU");
    check(cudaMemcpyAsync(returned.get(), there.get(), bytes, cudaMemcpyDeviceToHost), "copying from the GPU");
  });
  require(std::equal(sent.get(), sent.get() + count, returned.get()), "the copy came back changed");
  return 2.0 * bytes / seconds;
}

std::string json_safe(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c < ' ' || c > '~' || c == '"' || c == '\\'; }, ' ');
  return text;
}

void probe() {
  int gpus = 0;
  check(cudaGetDeviceCount(&gpus), "looking for a GPU");
  require(gpus > 0, "there is no GPU");
  cudaDeviceProp gpu{};
  check(cudaGetDeviceProperties(&gpu, 0), "asking about the GPU");
  std::size_t free_bytes = 0;
  std::size_t all_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &all_bytes), "asking about the GPU's memory");

  // Arrays of 512 MiB, far beyond any cache, unless three of them would take over half of the free memory.
  int rows = 8'192;
  while (6 * sizeof(double) * rows * rows > free_bytes) rows /= 2;
  require(rows >= 2'048, "the GPU has less than 200 MB free");
  const std::size_t count = std::size_t{1} * rows * rows;

  const double triad_rate = triad_bytes_per_s(count);
  const double dgemm_rate = dgemm_flops_per_s(rows);
  const double copy_rate = copy_bytes_per_s(count / 4);
  std::printf(R"({"name": "%s", "count": %d, "triad_bytes_per_s": %.6g, "dgemm_flops_per_s": %.6g, )"
              R"("copy_bytes_per_s": %.6g})"
              "\n",
              json_safe(gpu.name).c_str(), gpus, triad_rate, dgemm_rate, copy_rate);
}

}  // namespace

int main() {
  try {
    probe();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpu-probe: %s\n", error.what());
    return 1;
  }
}
