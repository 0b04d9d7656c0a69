#pragma once

#include <algorithm>

#include "simgrid/kernels/array.hpp"
#include "simgrid/kernels/kernel.hpp"

namespace twinrack::kernel {

/// A rank's rows of a square grid that is 0 outside. Rows -1 and `rows()` are the halo, and columns -1 and `columns()`
/// are the border. With more ranks than rows, the last ranks have none.
class Grid {
public:
  /// The point in a row and column of the whole grid starts as `value(row, column)`.
  template <class Value>
  Grid(const Call& call, Value value)
      : own_(call.own(call.size)),
        columns_(call.size),
        above_(own_.count > 0 && own_.first > 0 ? call.rank - 1 : MPI_PROC_NULL),
        below_(own_.end() < call.size ? call.rank + 1 : MPI_PROC_NULL),
        points_(allocate<double>((own_.count + 2) * stride())) {
#pragma omp parallel for schedule(static)
    for (std::int64_t i = 0; i < rows(); ++i) {
      double* const points = row(i);
      points[-1] = points[columns_] = 0;
      for (std::int64_t j = 0; j < columns_; ++j) points[j] = value(own_.first + i, j);
    }
    for (const std::int64_t halo : {std::int64_t{-1}, rows()}) std::fill_n(row(halo) - 1, stride(), 0.0);
  }
  explicit Grid(const Call& call) : Grid(call, [](std::int64_t, std::int64_t) { return 0.0; }) {}

  std::int64_t first_row() const { return own_.first; }
  std::int64_t rows() const { return own_.count; }
  std::int64_t columns() const { return columns_; }
  std::int64_t stride() const { return columns_ + 2; }
  double* row(std::int64_t i) { return &points_[(i + 1) * stride() + 1]; }
  const double* row(std::int64_t i) const { return &points_[(i + 1) * stride() + 1]; }

  void exchange_halo() {
    if (rows() == 0) return;
    shift(row(0), above_, row(rows()), below_);
    shift(row(rows() - 1), below_, row(-1), above_);
  }

private:
  void shift(const double* sent, int to, double* received, int from) const {
    const auto count = static_cast<int>(columns_);
    MPI_Sendrecv(sent, count, MPI_DOUBLE, to, 0, received, count, MPI_DOUBLE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  }

  Slice own_;
  std::int64_t columns_;
  int above_, below_;
  Array<double> points_;
};

}  // namespace twinrack::kernel
