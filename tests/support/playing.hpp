#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "model/base/hostlist.hpp"
#include "model/formats/scene_file.hpp"
#include "model/run/plain_clock.hpp"
#include "model/run/playout.hpp"
#include "tests/support/test_files.hpp"

namespace twinrack::test {

using twinrack::PlainClock;

inline Run play(Scene scene, bool exhaustive = false, RunOnRealCores measure = {}) {
  PlainClock clock;
  return play_out(
      std::move(scene),
      {[&](const Cluster&, bool) -> SimulatedMachine& { return clock; }, std::move(measure), {}, exhaustive});
}

inline Scene scene_of(std::string_view yaml, std::vector<std::string> settings = {}) {
  const Scratch scratch;
  return load_scene({.scene = scratch.write("scene.yaml", yaml).string(), .settings = std::move(settings)});
}

inline const Attempt& attempt_named(const Run& run, std::string_view name, int number = 1) {
  const auto found = std::ranges::find_if(run.history.attempts, [&](const Attempt& attempt) {
    return attempt.name.str() == name && attempt.number == number;
  });
  if (found == run.history.attempts.end()) qFatal("no attempt %d of job %s", number, std::string(name).c_str());
  return *found;
}

inline std::vector<std::string> node_names(const Run& run, const Attempt& attempt) {
  std::vector<std::string> names;
  for (const Share& share : run.history.shares_of(attempt)) {
    for (int i = 0; i < share.node_count; ++i) names.push_back(run.cluster.nodes[share.first_node + i].name);
  }
  return names;
}

inline std::string nodes_of(const Run& run, const Attempt& attempt) {
  return compress_hostlist(node_names(run, attempt));
}

}  // namespace twinrack::test
