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
};

struct TwinAnswer {
  std::string error;          ///< In the scene, which was then not taken.
  bool must_restart = false;  ///< The request changes what this worker has already played.
  bool is_stuck = false;      ///< An awaited job is still there when nothing more can happen.
  ClusterState state;         ///< With only the jobs that may have changed...
  std::vector<int> places;    ///< ...and where each belongs.
};

/// False if the other end has gone.
bool send_message(int socket, const TwinRequest& request);
bool send_message(int socket, const TwinAnswer& answer);
bool receive_message(int socket, TwinRequest& request);
bool receive_message(int socket, TwinAnswer& answer);

/// Whether `later` is `earlier` with nothing but jobs and events added.
bool only_adds(const SceneOptions& earlier, const SceneOptions& later);

}  // namespace twinrack
