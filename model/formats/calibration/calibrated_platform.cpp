#include "model/formats/calibration/calibrated_platform.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace twinrack {
namespace {

/// What a machine calls itself must not end a comment or a quoted name.
std::string plain_words(std::string text) {
  std::erase_if(text,
                [](unsigned char letter) { return std::isprint(letter) == 0 || letter == '"' || letter == '\\'; });
  return text;
}

/// To four digits, and never with an exponent.
std::string four_digits(double value) {
  return fmt::format("{:.{}f}", value,
                     value <= 0 ? 0 : std::clamp(3 - static_cast<int>(std::floor(std::log10(value))), 0, 12));
}

/// Writes each figure twice: as a line of YAML, and as an entry for JSON.
class FigureWriter {
public:
  explicit FigureWriter(const Calibration& calibration) : origins_(calibration.origins) {
    const Machine& machine = calibration.machine;
    yaml = fmt::format("{} on {} ({}).\n", calibrated_mark, plain_words(machine.name), plain_words(machine.processor));
    yaml += "# A spread is the median difference between two runs of a measurement. Power was not measured.\n";
    if (calibration.disturbed)
      yaml += "# Other programs were busy at the time, so some of these figures are too slow.\n";
    yaml += fmt::format("format: 1\nname: \"{}\"\n\nnodes:\n  n:\n", plain_words(machine.name));
    depth_ = 2;
    add_node(machine, calibration.cluster);
    depth_ = 0;
    yaml += '\n';
    add_link("network", calibration.cluster.network());
    yaml += '\n';
    add_disks("storage", calibration.cluster.file_server());
  }

  std::string yaml;
  Json figures = Json::array();

private:
  void add_node(const Machine& machine, const Cluster& cluster) {
    const NodeGroup& group = cluster.groups.front();
    const NodeFigures& node = group.figures;
    line("count", std::to_string(cluster.nodes.size()), {"assumed: set it to the number of nodes like this one"});
    const Origin hwloc{"measured: hwloc"};
    line("sockets", std::to_string(machine.sockets), hwloc);
    line("cores_per_socket", std::to_string(machine.cores / machine.sockets), hwloc);
    line("threads_per_core", std::to_string(machine.threads_per_core), hwloc);
    line("memory", fmt::format("{}MB", machine.memory.value), hwloc);
    add("speed", node.core_speed);
    if (machine.threads_per_core > 1) add("smt_gain", node.smt_gain, "", four_digits(node.smt_gain));
    add("memory_bandwidth", node.memory_bandwidth);
    add("core_memory_bandwidth", node.core_memory_bandwidth);
    section("kernel_speeds", [&] {
      for (const auto& [name, speed] : node.kernel_speeds) add(name, speed);
    });
    add_link("local_mpi", node.local_mpi);
    add_disks("scratch", node.scratch);
    if (group.gpus.empty()) return;
    const GpuGroup& gpus = group.gpus.front();
    add("gpus", gpus.count, "", fmt::format("\"{}{}{}\"", gpus.type.str(), gpus.type.empty() ? "" : ":", gpus.count));
    section("gpu", [&] {
      add("speed", node.gpu.speed);
      add("memory_bandwidth", node.gpu.memory_bandwidth);
      add("pcie", node.gpu.pcie);
    });
  }

  void add_link(const std::string& key, const MessageCost& link) {
    section(key, [&] {
      add("latency", link.latency);
      add("bandwidth", link.bandwidth);
      if (link.overheads.empty()) return;
      line("overheads", "", origin_of("overheads"));
      for (const auto& [size, time] : link.overheads)
        yaml += fmt::format("{:{}}{:.0f}B: {:.3f}us\n", "", 2 * depth_ + 2, size.value, time.value * 1e6);
    });
  }

  void add_disks(const std::string& key, const Disks& disks) {
    section(key, [&] {
      add("read_bandwidth", disks.read_bandwidth);
      add("write_bandwidth", disks.write_bandwidth);
    });
  }

  template <class Contents>
  void section(const std::string& key, Contents contents) {
    yaml += fmt::format("{:{}}{}:\n", "", 2 * depth_++, key);
    prefix_ = key + '.';
    contents();
    prefix_.clear();
    --depth_;
  }

  void add(const std::string& key, FlopsPerSecond speed) {
    add(key, speed.value, "flop/s", four_digits(speed.value / 1e9) + "GFlops");
  }
  void add(const std::string& key, BytesPerSecond rate) {
    add(key, rate.value, "B/s", four_digits(rate.value / 1e9) + "GB/s");
  }
  void add(const std::string& key, Seconds time) { add(key, time.value, "s", four_digits(time.value * 1e6) + "us"); }
  void add(const std::string& key, double value, std::string_view unit, const std::string& text) {
    const Origin origin = origin_of(key);
    line(key, text, origin);
    figures.push_back({{"key", prefix_ + key},
                       {"value", value},
                       {"unit", unit},
                       {"origin", origin.how},
                       {"spread", origin.spread ? Json(*origin.spread) : Json()}});
  }

  void line(std::string_view key, std::string_view text, const Origin& origin) {
    yaml += fmt::format("{:<38}  # {}{}\n", fmt::format("{:{}}{}: {}", "", 2 * depth_, key, text), origin.how,
                        origin.spread ? fmt::format("; spread {:.1f}%", *origin.spread * 100) : "");
  }

  Origin origin_of(const std::string& key) const {
    const auto found = origins_.find(prefix_ + key);
    return found == origins_.end() ? Origin() : found->second;
  }

  const std::map<std::string, Origin>& origins_;
  std::string prefix_;
  int depth_ = 0;
};

}  // namespace

std::string platform_yaml(const Calibration& calibration) { return FigureWriter(calibration).yaml; }

Json calibration_json(const Calibration& calibration) {
  const Machine& machine = calibration.machine;
  const FigureWriter written(calibration);
  return {{"machine",
           {{"name", machine.name},
            {"processor", machine.processor},
            {"sockets", machine.sockets},
            {"cores", machine.cores},
            {"threads_per_core", machine.threads_per_core},
            {"mem_mb", machine.memory.value}}},
          {"disturbed", calibration.disturbed},
          {"figures", written.figures},
          {"platform", written.yaml}};
}

}  // namespace twinrack
