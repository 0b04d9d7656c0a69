#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "model/base/hostlist.hpp"
#include "model/base/scanner.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform/node_groups.hpp"
#include "model/formats/platform/partitions.hpp"
#include "model/formats/platform/slurm_values.hpp"
#include "model/formats/slurm_files/slurm_records.hpp"

namespace twinrack {
namespace {

bool is_unset(std::string_view value) { return value.empty() || is_one_of(value, "(null) N/A"); }

/// slurm.conf's name for a key of `scontrol show node`; empty for those that only describe the moment.
std::string_view node_key(std::string_view key) {
  if (is_one_of(key, "CPUTot")) return "CPUs";
  if (is_one_of(key, "AvailableFeatures")) return "Features";
  const bool is_kept =
      is_one_of(key,
                "Sockets CoresPerSocket ThreadsPerCore RealMemory Features Gres Weight State CoreSpecCount "
                "CPUSpecList MemSpecLimit Partitions RestrictedCoresPerGPU");
  return is_kept ? key : "";
}

class ListingReader {
public:
  explicit ListingReader(std::vector<std::string>& notes) : notes_(notes) {}

  void read_line(std::string_view line, Location where) {
    const auto [key, value] = split_assignment(line);
    const bool is_spaced = line.size() > key.size() && line[key.size()] != '=';
    if (Scanner(line).take("Configuration data as of")) {
      in_other_config_ = false;
    } else if (is_one_of(line.substr(line.rfind(' ') + 1), "Configuration:")) {
      in_other_config_ = true;
    } else if (is_spaced && key.find(' ') == std::string_view::npos) {
      section_ = nullptr;
      if (!in_other_config_) read_setting(key.substr(0, key.find('[')), value, where);
    } else if (!line.starts_with('#')) {
      read_pairs(line, where);
    }
  }

  SlurmRecords take() { return std::move(records_); }

private:
  void read_setting(std::string_view key, std::string_view value, Location where) {
    if (is_one_of(key, "BOOT_TIME HASH_VAL NEXT_JOB_ID SLURM_CONF SLURM_VERSION MULTIPLE_SLURMD") || is_unset(value))
      return;
    if (is_one_of(key, "JobDefaults")) {
      for (const std::string_view item : split(value, ","))
        read_setting(split_assignment(item).first, split_assignment(item).second, where);
      return;
    }
    // Without the unit that follows a number, which is the one slurm.conf takes.
    Document setting = Document::of(value.substr(0, value.find(' ')), where);
    setting.key = key;
    add_slurm_setting(records_, setting, notes_);
    if (notes_.size() > 200)
      throw InputError(where, "most of these keys are not Slurm's; give the output of `scontrol show config`");
  }

  void read_pairs(std::string_view line, Location where) {
    const std::vector<std::string_view> words = split(line, " \t");
    for (const std::string_view& word : words) {
      const auto [key, value] = split_assignment(word);
      // These run to the end of the line, and may hold anything.
      if (is_one_of(key, "Reason Comment Extra")) return;
      if (key.size() == word.size()) continue;
      if (&word != words.data() || !start_record(key, value, where)) add_to_record(key, value, where);
    }
  }

  bool start_record(std::string_view key, std::string_view name, Location where) {
    if (!is_one_of(key, "NodeName PartitionName SwitchName JobId ReservationName LicenseName BlockName")) return false;
    section_ = nullptr;
    if (is_one_of(key, "NodeName")) section_ = &records_.nodes;
    if (is_one_of(key, "PartitionName")) section_ = &records_.partitions;
    if (is_one_of(key, "SwitchName")) section_ = &records_.switches;
    if (section_ == nullptr) return true;
    if (section_->size() == max_nodes / 4)
      throw InputError(
          where, fmt::format("the listing has more than {}, which is the limit", counted(max_nodes / 4, "record")));
    section_->emplace_back(Document::map(where)).key = name;
    return true;
  }

  void add_to_record(std::string_view key, std::string_view value, Location where) {
    if (section_ == nullptr || is_unset(value)) return;
    if (section_ == &records_.nodes) key = node_key(key);
    if (section_ == &records_.switches && !is_one_of(key, "Nodes Switches")) return;
    if (section_ == &records_.partitions) {
      if (is_one_of(key, "TotalCPUs TotalNodes TRES NodeSets NodeIndices") || is_one_of(value, "NONE GLOBAL")) return;
      if (is_one_of(key, "JobDefaults")) {
        for (const std::string_view item : split(value, ",")) {
          if (const auto [name, amount] = split_assignment(item); !is_one_of(name, "JobDefaults"))
            add_to_record(name, amount, where);
        }
        return;
      }
    }
    constexpr std::size_t most_keys = 100;
    Document& record = section_->back();
    if (record.children.size() == most_keys)
      throw InputError(where, "this record has more than 100 keys; give scontrol's output as it is");
    if (!key.empty() && record.find(key) == nullptr) record.add(key, Document::of(value, where));
  }

  std::vector<std::string>& notes_;
  SlurmRecords records_;
  std::vector<Document>* section_ = nullptr;  ///< Its last record is the one being read.
  bool in_other_config_ = false;              ///< Such as cgroup.conf's part of `scontrol show config`.
};

void require_keys(const Document& record, std::string_view kind, std::string_view keys) {
  for (const std::string_view key : split(keys, " ")) {
    if (record.find(key) != nullptr) continue;
    throw InputError(record.where, fmt::format("the {0} {1} has no {2}; give the whole output of `scontrol show {0}`",
                                               kind, record.key, key == "CPUs" ? "CPUTot" : key));
  }
}

/// A running Slurm's CPUTot is what it schedules, whatever the layout beside it.
void keep_cpu_count(Document& node) {
  const Field field(node);
  const auto count = [&](std::string_view key) { return field[key].integer(0, 1'024).value_or(1); };
  const Layout layout{count("Sockets"), count("CoresPerSocket"), count("ThreadsPerCore"),
                      *field["CPUs"].integer(1, no_limit)};
  if (layout.threads() > 0 && layout.is_consistent()) return;
  for (const std::string_view key : {"Sockets", "CoresPerSocket", "ThreadsPerCore"}) node.erase(key);
}

/// From the Partitions= of each node.
std::vector<Document> partitions_named_by(const std::vector<Document>& nodes) {
  std::vector<Document> partitions;
  std::vector<std::vector<std::string>> members;
  std::map<std::string, std::size_t> index;
  for (const Document& node : nodes) {
    for (const std::string& name : Field(node)["Partitions"].words()) {
      const auto [entry, is_new] = index.try_emplace(name, partitions.size());
      if (is_new) {
        partitions.emplace_back(Document::map(node.where)).key = name;
        members.emplace_back();
      }
      members[entry->second].push_back(node.key);
    }
  }
  for (std::size_t i = 0; i < partitions.size(); ++i)
    partitions[i].add("Nodes", Document::of(compress_hostlist(members[i]), partitions[i].where));
  return partitions;
}

}  // namespace

SlurmRecords read_scontrol_listing(const TextFile& file, std::vector<std::string>& notes) {
  ListingReader reader(notes);
  const Symbol name = file.at().file;
  for_each_line(file.text, [&](std::string_view line, int number) { reader.read_line(trimmed(line), {name, number}); });
  SlurmRecords records = reader.take();

  for (const Document& partition : records.partitions) require_keys(partition, "partition", "State");
  if (records.partitions.empty() && !records.nodes.empty()) {
    records.partitions = partitions_named_by(records.nodes);
    if (records.partitions.empty()) records.partitions.emplace_back(partition_of_all_nodes(file.at()).children.front());
    records.partitions.front().add("Default", Document::of("YES", file.at()));
    notes.push_back(fmt::format(
        "the listing does not describe partitions, so they have no limits and '{}' is taken as the default; "
        "add the output of `scontrol show partition` to the file",
        records.partitions.front().key));
  }
  for (Document& node : records.nodes) {
    require_keys(node, "node", "CPUs RealMemory");
    keep_cpu_count(node);
    node.erase("Partitions");
  }
  for (Document& one : records.switches) {
    if (one.find("Switches") != nullptr) one.erase("Nodes");
  }
  return records;
}

}  // namespace twinrack
