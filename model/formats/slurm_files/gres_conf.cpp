#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "model/base/hostlist.hpp"
#include "model/formats/platform/node_groups.hpp"
#include "model/formats/platform/slurm_values.hpp"
#include "model/formats/slurm_files/slurm_records.hpp"

namespace twinrack {
namespace {

struct Devices {
  std::int64_t count = 0;
  bool has_type = false;
};

/// By node; "" for the lines that name none, which Slurm reads on whichever node holds the file.
std::map<std::string, Devices> gpus_by_node(const std::vector<Document>& lines, Unmodelled& unmodelled) {
  std::map<std::string, Devices> devices;
  std::size_t named = 0;
  for (const Document& record : lines) {
    const Field line(record);
    if (!is_one_of(line["Name"].text().value_or(""), "gpu")) continue;
    for (const std::string_view key : {"Cores", "CPUs", "Links"}) {
      if (line[key]) unmodelled.add("gres.conf's", key, "any core goes with any GPU");
    }
    const std::int64_t count = line["File"]            ? std::ssize(read_hostlist(line["File"]))
                               : line["MultipleFiles"] ? 1
                                                       : line["Count"].integer(0, no_limit).value_or(0);
    const std::vector<std::string> nodes =
        line["NodeName"] ? read_hostlist(line["NodeName"]) : std::vector<std::string>{""};
    named += nodes.size() + (line["File"] ? count : 0);
    if (named > 2 * max_nodes) line.fail("gres.conf names more than two million nodes and devices, which is the limit");
    for (const std::string& node : nodes) {
      devices[node].count += count;
      devices[node].has_type |= static_cast<bool>(line["Type"]);
    }
  }
  return devices;
}

}  // namespace

// Slurm schedules by the Gres= of slurm.conf. gres.conf only has to bear it out, so it changes nothing here either.
void check_gres_conf(const SlurmRecords& records, const Document& groups, std::vector<std::string>& notes) {
  Unmodelled unmodelled;
  const std::map<std::string, Devices> devices = gpus_by_node(records.gres, unmodelled);
  unmodelled.report(notes);
  if (devices.empty()) return;

  std::vector<std::string> miscounted;
  std::vector<std::string> untyped;
  for (const Field& group : Field(groups, "nodes").entries()) {
    const NodeGroup declared{.gpus = read_gpus(group["gpus"])};
    const bool lacks_type = std::ranges::any_of(declared.gpus, &Symbol::empty, &GpuGroup::type);
    for (const std::string& name : read_node_names(group)) {
      const auto own = devices.find(name);
      const auto found = own != devices.end() ? own : devices.find("");
      if (found == devices.end()) continue;
      if (own != devices.end() && own->second.count > 0 && own->second.count != declared.gpu_count())
        miscounted.push_back(name);
      if (lacks_type && found->second.has_type) untyped.push_back(name);
    }
  }
  if (!miscounted.empty()) {
    notes.push_back(
        fmt::format("gres.conf and slurm.conf count the GPUs of {:.100} differently; slurm.conf's count is used",
                    compress_hostlist(miscounted)));
  }
  if (!untyped.empty()) {
    notes.push_back(
        fmt::format("the GPUs of {:.100} have a type only in gres.conf, so, as in Slurm, jobs cannot ask for it; write "
                    "Gres=gpu:TYPE:COUNT in slurm.conf",
                    compress_hostlist(untyped)));
  }
}

}  // namespace twinrack
