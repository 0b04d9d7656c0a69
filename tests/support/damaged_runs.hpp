#pragma once

#include <array>
#include <limits>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "model/formats/run_records.hpp"
#include "model/formats/run_stream.hpp"

namespace twinrack::test {

inline std::string stream_of(const Run& run) {
  std::string stream;
  write_run_stream(run, [&](std::string_view piece) { stream += piece; });
  return stream;
}

/// Puts the `which`th of four wrong values in a field. False for the kinds of field that the reader checks by type.
template <class Field>
bool spoil(Field& field, int which) {
  if constexpr (requires { field.value; }) {
    return spoil(field.value, which);
  } else if constexpr (std::is_floating_point_v<Field>) {
    field = std::array<Field, 4>{0, -1e9F, 1e11F, std::numeric_limits<Field>::infinity()}.at(which);
    return true;
  } else if constexpr (std::is_integral_v<Field> && !std::is_same_v<Field, bool>) {
    field = std::array<Field, 4>{0, static_cast<Field>(-2), 100, std::numeric_limits<Field>::max()}.at(which);
    return true;
  } else if constexpr (std::is_same_v<Field, Symbol>) {
    field = Symbol(std::array{"", "n[1-999999999]", "(a&", "n1"}.at(which));
    return true;
  } else {
    return false;
  }
}

/// Calls `visit` with streams that have a sound checksum, and one wrong value or a table left out.
void for_each_damaged_stream(Run run, auto visit) {
  const auto try_values = [&](auto& field) {
    const auto sound = field;
    for (int which = 0; which < 4 && spoil(field, which); ++which) visit(stream_of(run));
    field = sound;
  };
  const auto spoil_each_field = [&](auto& row) {
    std::apply([&](auto&... field) { (try_values(field), ...); }, run_records::fields(row));
  };
  spoil_each_field(run);
  std::mt19937 random(1);
  run_records::for_each_table(run, [&](run_records::Kind, auto& rows) {
    if (rows.empty()) return;
    spoil_each_field(rows[random() % rows.size()]);
    auto all = std::exchange(rows, {});
    visit(stream_of(run));
    rows = std::move(all);
  });
}

/// A little of everything that a run records: waits of several kinds, work, a suspension, an outage and a reservation.
inline constexpr std::string_view varied_scene = R"(
platform:
  nodes: {n: {count: 3, cores: 8, memory: 16GB, gpus: 2, power: {idle: 100W, busy: 180W}}}
  storage: {read_bandwidth: 1GB/s}
  slurm: {PriorityType: priority/multifactor, PriorityWeightAge: 1000, PriorityWeightFairshare: 1000}
jobs:
  - {user: ann, sbatch: -N 2 -c 8 -t 60 --mem=8G, work: {read: 200GB, cpu: 2h}}
  - {user: bob, sbatch: -c 4 -t 30 --gpus=1 --mem=4G, work: {read: 300GB}}
  - {at: 10s, user: bob, sbatch: -N 3 -c 6 -t 20 --mem=12G, runs: 10min}
  - {at: 20s, user: ann, sbatch: --array=1-3%1 -c 8 -t 10 --mem=1G, runs: 5min}
  - {on: login, at: 10s, work: {cpu: 5min}}
events:
  - {at: 3min, do: scontrol suspend 1}
  - {at: 4min, do: scontrol resume 1}
  - {at: 12min, do: scontrol update NodeName=n3 State=DOWN Reason=disk}
  - {at: 25min, do: scontrol update NodeName=n3 State=RESUME}
  - {at: 1s, do: scontrol create reservation StartTime=now+2hours Duration=10 Nodes=n1 Users=root}
)";

}  // namespace twinrack::test
