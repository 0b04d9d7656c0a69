// A sample sort of random 64-bit keys. The answer is the mean of key times place, both as fractions: about 1/3 when
// the keys are in order, and 1/4 when they are not.
#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "simgrid/kernels/array.hpp"
#include "simgrid/kernels/kernel.hpp"

namespace twinrack::kernel {
namespace {

using Key = std::uint64_t;

/// The keys that cut a sample into equal parts.
std::vector<Key> splitters_of(std::vector<Key> sample, std::int64_t parts) {
  std::ranges::sort(sample);
  std::vector<Key> splitters;
  for (std::int64_t part = 1; part < parts; ++part) splitters.push_back(sample[part * std::ssize(sample) / parts]);
  return splitters;
}

/// A binary search with no branch to mispredict.
std::size_t bucket_of(Key key, std::span<const Key> splitters) {
  std::size_t low = 0;
  for (std::size_t left = splitters.size() + 1; left > 1; left -= left / 2)
    low += left / 2 * static_cast<std::size_t>(splitters[low + left / 2 - 1] <= key);
  return low;
}

/// Copies keys to `dealt`, bucket by bucket. Gives where each bucket starts, and then where the last one ends.
std::vector<int> deal(std::span<const Key> keys, std::span<const Key> splitters, Key* dealt, int threads) {
  const std::size_t buckets = splitters.size() + 1;
  const auto keys_of = [&](int thread) {
    const Slice part = slice(std::ssize(keys), threads, thread);
    return keys.subspan(part.first, part.count);
  };
  std::vector<std::vector<int>> places(threads);
#pragma omp parallel for schedule(static)
  for (int thread = 0; thread < threads; ++thread) {
    std::vector<int> sizes(buckets);
    for (const Key key : keys_of(thread)) ++sizes[bucket_of(key, splitters)];
    places[thread] = std::move(sizes);
  }
  std::vector<int> starts{0};
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    int place = starts.back();
    for (std::vector<int>& of_thread : places) place += std::exchange(of_thread[bucket], place);
    starts.push_back(place);
  }
#pragma omp parallel for schedule(static)
  for (int thread = 0; thread < threads; ++thread) {
    std::vector<int> next = places[thread];
    for (const Key key : keys_of(thread)) dealt[next[bucket_of(key, splitters)]++] = key;
  }
  return starts;
}

class SampleSort {
public:
  explicit SampleSort(const Call& call)
      : call_(call),
        own_(call.own(call.size)),
        keys_(filled(own_.count, [this](std::int64_t i) { return random_bits(own_.first + i); })) {
    make_room(own_.count + own_.count / 8);
  }

  void run() {
    splitters_ = splitters_of(shared_sample(), call_.ranks);
    const std::vector<int> starts = deal(unsorted(), splitters_, sorted_.get(), call_.threads);
    account(call_, counts::sort_dealing(own_.count, call_.ranks));
    exchange(starts);
    order();
    account(call_, counts::sort_ordering(held_));
  }

  std::span<const Key> unsorted() const { return {keys_.get(), static_cast<std::size_t>(own_.count)}; }
  std::span<const Key> sorted() const { return {sorted_.get(), static_cast<std::size_t>(held_)}; }
  bool belongs_here(Key key) const { return bucket_of(key, splitters_) == static_cast<std::size_t>(call_.rank); }

private:
  void make_room(std::int64_t count) {
    room_ = count;
    for (Array<Key>* array : {&received_, &sorted_}) *array = filled(count, [](std::int64_t) { return Key{}; });
  }

  /// The keys are in random order, so a rank's first ones are a fair sample.
  std::vector<Key> shared_sample() const {
    std::vector<Key> sample(counts::sort_samples(call_.size, call_.ranks));
    const Slice part = call_.own(std::ssize(sample));
    std::copy_n(keys_.get(), part.count, sample.begin() + part.first);
    MPI_Allreduce(MPI_IN_PLACE, sample.data(), static_cast<int>(sample.size()), MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sample;
  }

  void exchange(const std::vector<int>& starts) {
    std::vector<int> sending(call_.ranks);
    std::vector<int> coming(call_.ranks);
    std::vector<int> places(call_.ranks);
    for (int rank = 0; rank < call_.ranks; ++rank) sending[rank] = starts[rank + 1] - starts[rank];
    MPI_Alltoall(sending.data(), 1, MPI_INT, coming.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::exclusive_scan(coming.begin(), coming.end(), places.begin(), 0);
    held_ = places.back() + coming.back();
    const Key* const dealt = sorted_.get();
    const Array<Key> outgrown = held_ > room_ ? std::move(sorted_) : nullptr;
    if (held_ > room_) make_room(held_);
    MPI_Alltoallv(dealt, sending.data(), starts.data(), MPI_UINT64_T, received_.get(), coming.data(), places.data(),
                  MPI_UINT64_T, MPI_COMM_WORLD);
  }

  /// The same method again among the threads, with many more buckets than threads so that they finish together.
  void order() {
    const std::span<const Key> keys(received_.get(), held_);
    const std::int64_t buckets = std::clamp<std::int64_t>(held_ / 1'024, 1, 1'024);
    const std::vector<Key> splitters = splitters_of({keys.begin(), keys.begin() + (buckets - 1) * 8}, buckets);
    const std::vector<int> starts = deal(keys, splitters, sorted_.get(), call_.threads);
#pragma omp parallel for schedule(dynamic)
    for (std::int64_t i = 0; i < buckets; ++i) std::sort(sorted_.get() + starts[i], sorted_.get() + starts[i + 1]);
  }

  const Call& call_;
  Slice own_;
  Array<Key> keys_, received_, sorted_;
  std::int64_t room_ = 0, held_ = 0;
  std::vector<Key> splitters_;
};

}  // namespace

Outcome sort(const Call& call) {
  SampleSort sorter(call);
  const double seconds = timed([&] {
    for (int done = 0; done < call.iterations; ++done) sorter.run();
  });

  // One sum tells each rank how many keys the others hold, and whether any key was lost or changed.
  const std::span<const Key> keys = sorter.sorted();
  std::vector<Key> totals(call.ranks + 1);
  totals[call.rank] = keys.size();
  for (const Key key : sorter.unsorted()) totals.back() += random_bits(key);
  for (const Key key : keys) totals.back() -= random_bits(key);
  MPI_Allreduce(MPI_IN_PLACE, totals.data(), call.ranks + 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  const bool passed = totals.back() == 0 && std::ranges::is_sorted(keys) &&
                      (keys.empty() || (sorter.belongs_here(keys.front()) && sorter.belongs_here(keys.back())));

  Key place = std::accumulate(totals.begin(), totals.begin() + call.rank, Key{});
  double sum = 0;
  for (const Key key : keys) sum += static_cast<double>(key >> 11) * 0x1p-53 * static_cast<double>(++place);
  const auto size = static_cast<double>(call.size);
  return {seconds, sum_over_ranks(sum) / size / size, passed};
}

}  // namespace twinrack::kernel
