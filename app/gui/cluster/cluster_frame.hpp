#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "app/gui/core/run_data.hpp"

namespace twinrack::gui {

/// One job's part of one node.
struct Holding {
  AttemptId attempt = no_attempt;
  int share = 0;  ///< An index into History::shares.
  int cores = 0;  ///< 0 while it is suspended.
  int owner = 0;  ///< A slot of Owners.
};

struct NodeStatus {
  NodeHealth health = NodeHealth::Up;
  bool reserved = false;
  float traffic = 0;  ///< Bytes a second through its link.
};

/// A pending job, or all the pending tasks of an array.
struct QueueRow {
  AttemptId attempt = no_attempt;
  int pending = 0;    ///< 0 while the row opens for a job that is coming, or closes behind one that has left.
  double place = 0;   ///< The rows above it, counting each by its height.
  double height = 0;  ///< From 0 to 1.
};

/// One or more jobs on their way. They land at the moment of the event that they stand for.
struct Flight {
  enum class Leg : std::uint8_t { ToQueue, ToNodes };

  Leg leg = Leg::ToQueue;
  AttemptId attempt = no_attempt;  ///< The first of them.
  int jobs = 1;
  bool one_owner = true;
  bool backfilled = false;
  double progress = 0;        ///< From 0 to 1.
  double place = 0;           ///< Where it meets the queue, as QueueRow::place.
  std::vector<NodeId> nodes;  ///< Some of those it goes to.
};

struct WaitCount {
  Wait first;  ///< Of the job that came first.
  int jobs = 0;
};

struct LoginLoad {
  int programs = 0;
  double busy_cores = 0;
};

struct OwnerLoad {
  int running = 0, pending = 0;
  std::int64_t cpus = 0;
};

/// All that the cluster view shows at one moment, without any geometry. It depends only on the time and the speed.
class ClusterFrame {
public:
  /// `per_second` is the simulated time that passes in a second of play. At 0 nothing is on its way.
  ClusterFrame(const RunData& data, const Owners& owners, Seconds moment, Seconds per_second);

  /// In order of start.
  std::span<const Holding> holdings(NodeId node) const {
    return std::span(holdings_).subspan(first_holding_[node], first_holding_[node + 1] - first_holding_[node]);
  }

  Seconds now;
  int running = 0, suspended = 0, pending = 0;
  std::vector<NodeStatus> nodes;
  std::vector<QueueRow> rows;      ///< Only as many as a screen could show.
  std::vector<WaitCount> reasons;  ///< The commonest first.
  std::array<OwnerLoad, Owners::most_named + 1> loads;
  std::vector<Flight> flights;
  BytesPerSecond network, read, written;
  std::vector<LoginLoad> logins;  ///< As Cluster::login_at numbers them.

private:
  void fill_nodes(const Playback& playback, const Owners& owners);
  void mark_nodes(const Playback& playback);
  void fill_logins(const RunData& data);
  void add_traffic(const Playback& playback, AttemptId id);
  void fill_queue(const Playback& playback, const Owners& owners, Seconds flight_time);

  std::vector<int> first_holding_;
  std::vector<Holding> holdings_;
};

/// Whether the two are one job, or tasks of one array.
bool share_a_row(const Playback& playback, AttemptId a, AttemptId b);

}  // namespace twinrack::gui
