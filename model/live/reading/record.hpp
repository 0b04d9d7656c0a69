#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "model/base/units.hpp"
#include "model/cluster/cluster.hpp"

namespace twinrack::live {

/// The Key=Value pairs of one thing that `scontrol show` lists. It points into the listing.
class Record {
public:
  void add(std::string_view key, std::string_view value) { pairs_.emplace_back(key, value); }
  /// Each blank-separated word of `line` that is a pair.
  void add_words(std::string_view line);

  /// The first value of a key. Empty if there is none, or if it is "(null)" or "N/A".
  std::string_view operator[](std::string_view key) const;
  /// The number that the value begins with, or how many CPU_IDs there are; 0 if there is none.
  std::int64_t count(std::string_view key) const;
  Seconds moment(std::string_view key) const;

private:
  std::vector<std::pair<std::string_view, std::string_view>> pairs_;
};

/// Since 1970 in UTC; `never` for "Unknown" and the like. A mark at its end is ignored.
Seconds parse_moment(std::string_view text);

/// The GPUs in any version's spelling: "gpu:2", "gres:gpu:a100:2", "cpu=4,gres/gpu=2" or "gpu:a100:2(IDX:0,3)".
std::vector<GpuGroup> gpus_in(std::string_view listed);

}  // namespace twinrack::live
