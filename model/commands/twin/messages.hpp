#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/commands/twin/cluster_state.hpp"
#include "model/formats/scene_file.hpp"

/// What a terminal and its worker say to each other over a socket. Nothing of it is stored, so it has no format.
namespace twinrack {

struct TwinRequest {
  SceneOptions scene;
  Seconds until;
  /// Then go on until these jobs are over or need the person (held, or waiting for a line), and to a whole second.
  std::vector<std::int64_t> awaited;
  bool wants_details = false;  ///< The time, priority, reason and planned start of every job that is not over.
  bool will_go_back = false;   ///< The next request will take this one back.
};

struct TwinAnswer {
  enum class Kind : std::uint8_t {
    Done,
    Stuck,      ///< An awaited job is still there when nothing more can happen.
    Part,       ///< Some of the jobs. Another answer follows.
    Refused,    ///< For the `error` in the scene, which was not taken.
    WentBack,   ///< An earlier state of the worker has taken over, and is to be asked again.
    Exhausted,  ///< The request changes what this worker has played, so it needs a new one.
  };
  Kind kind = Kind::Done;
  std::string error;
  SiteState site;
  /// The worker has told of `known` jobs before. Of `count` in all, these have changed, and belong at `places`.
  std::size_t known = 0, count = 0;
  std::vector<JobRecord> jobs;
  std::vector<int> places;
  std::size_t effort = 0;  ///< Of reading scripts.
};

/// False if the other end has gone.
bool send_message(int socket, const TwinRequest& request);
bool send_message(int socket, const TwinAnswer& answer);
bool receive_message(int socket, TwinRequest& request);
bool receive_message(int socket, TwinAnswer& answer);

/// Whether `later` is `earlier` with nothing but jobs and events added.
bool only_adds(const SceneOptions& earlier, const SceneOptions& later);

}  // namespace twinrack
