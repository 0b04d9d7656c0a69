#include <fmt/format.h>

#include "app/gui/cluster/picture.hpp"
#include "app/gui/core/descriptions.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

AttemptId job_on_node(const Picture& picture, NodeId node, QPointF point) {
  const std::span<const Holding> holdings = picture.frame.holdings(node);
  const NodeFace face = picture.face(node);
  if (face.title.isNull()) return no_attempt;
  const std::optional<QPoint> core = face.cores.cell_at(point);
  const std::optional<QPoint> gpu = face.gpus.cell_at(point);
  int cores = 0;
  for (const Holding& holding : holdings) {
    cores += holding.cores;
    if (core && core->x() * face.cores.rows + core->y() < cores) return holding.attempt;
    if (gpu && (picture.playback.run().history.shares[holding.share].gpus >> gpu->x() & 1) != 0) return holding.attempt;
  }
  return no_attempt;
}

std::string reasons_text(const ClusterFrame& frame, int row) {
  std::string text;
  // The last line stands for all the reasons that have none of their own.
  const auto end = row + 1 < ClusterLayout::most_reasons ? row + 1 : std::ssize(frame.reasons);
  for (int i = row; i < end; ++i) {
    const WaitCount& count = frame.reasons[i];
    text += fmt::format("{}{}: {}\nA job has this reason when {}.", text.empty() ? "" : "\n\n", count.first.code.str(),
                        counted(count.jobs, "job"), meaning(count.first.reason));
  }
  return text;
}

std::string group_text(const Cluster& cluster, const NodeBlock& block) {
  const NodeGroup& group = cluster.groups[block.group];
  return fmt::format("{} nodes: {}\n{}, each with {}.\nJobs run here, on what Slurm has set aside for them.",
                     group.gpu_count() > 0 ? "GPU" : "Compute", one_line(group.name),
                     counted(std::ssize(block.nodes), "node"), hardware_text(cluster, group));
}

std::string logins_text(const Cluster& cluster, const ClusterFrame& frame) {
  constexpr int most_listed = 12;
  std::string text =
      "Login node\nEverybody's way in: for editing files and submitting jobs. Its cores are shared, so computing here "
      "slows everyone.";
  for (int index = 0; index < most_listed && index < std::ssize(frame.logins); ++index) {
    const LoginNode& login = cluster.login_at(index);
    text += fmt::format("\n{}: {} on {}", one_line(login.name), counted(frame.logins[index].programs, "program"),
                        counted(login.cores, "core"));
  }
  return text;
}

/// What a part of a cluster is, for somebody who has never used one.
std::string part_text(const Picture& picture, QPointF point) {
  const ClusterLayout& layout = picture.layout;
  const ClusterFrame& frame = picture.frame;
  const Cluster& cluster = picture.cluster();
  const auto rate = [](BytesPerSecond traffic) { return format_amount(traffic.value, "B/s"); };
  const bool knows_load = !picture.playback.run().history.stints.empty();
  const auto load = [&](const std::string& text) {
    return knows_load ? text : "Its load is not known: these jobs have only a runtime.";
  };
  if (layout.users.contains(point))
    return "Users\nPeople reach the cluster with ssh, and submit jobs with sbatch. This list is also the key to the "
           "colours.";
  if (layout.login.contains(point)) return logins_text(cluster, frame);
  if (layout.queue.contains(point)) {
    return "Queue\nJobs wait here until Slurm finds room for them, the highest priority first. A short job may "
           "overtake if it delays nobody ahead of it: that is backfill.";
  }
  if (layout.fabric.contains(point)) {
    return fmt::format("{}: the fabric\nA fast network between the nodes, for MPI messages and shared files.\n{}",
                       one_line(cluster.network().name),
                       load(fmt::format("Now: {} of messages.", rate(frame.network))));
  }
  if (layout.storage.contains(point)) {
    const Storage& storage = cluster.file_server();
    return fmt::format(
        "{}: shared storage\nEvery node sees the same files here, and all jobs share its speed.\n{}",
        one_line(storage.name),
        load(fmt::format("Now: reading {} of {}, writing {} of {}.", rate(frame.read), rate(storage.read_bandwidth),
                         rate(frame.written), rate(storage.write_bandwidth))));
  }
  for (const NodeBlock& block : layout.blocks) {
    if (layout.nodes.contains(point) && block.card.contains(point) && block.group != NodeBlock::all_groups)
      return group_text(cluster, block);
  }
  return "";
}

}  // namespace

AttemptId job_at(const Picture& picture, QPointF point) {
  for (const Flight& flight : picture.frame.flights) {
    if (flight.jobs == 1 && QLineF(flight_position(picture, flight), point).length() < picture.layout.em) {
      return flight.attempt;
    }
  }
  for (const QueueRow& row : visible_rows(picture)) {
    if (row.pending > 0 && picture.layout.queue_row(row.place).contains(point)) return row.attempt;
  }
  const std::optional<NodeId> node = picture.layout.node_at(point);
  return node ? job_on_node(picture, *node, point) : no_attempt;
}

std::string text_at(const Picture& picture, QPointF point) {
  const ClusterLayout& layout = picture.layout;
  const ClusterFrame& frame = picture.frame;
  AttemptId job = job_at(picture, point);
  const std::optional<NodeId> node = layout.node_at(point);
  if (node && picture.face(*node).title.isNull() && frame.holdings(*node).size() == 1)
    job = frame.holdings(*node).front().attempt;
  std::string text = job == no_attempt ? "" : describe_job(picture.data, job, frame.now);
  if (node) return text + (text.empty() ? "" : "\n\n") + describe_node(picture.playback, *node, frame.now);
  if (!text.empty()) return text;
  if (const auto row = layout.reasons.cell_at(point); row && row->y() < std::ssize(frame.reasons))
    return reasons_text(frame, row->y());
  if (const auto row = layout.owners.cell_at(point); row && row->y() < std::ssize(picture.owners.labels())) {
    const OwnerLoad& load = frame.loads.at(row->y());
    return fmt::format("{}\n{} running on {}, {} pending", one_line(picture.owners.labels()[row->y()]),
                       counted(load.running, "job"), counted(load.cpus, "CPU"), grouped(load.pending));
  }
  return part_text(picture, point);
}

}  // namespace twinrack::gui
