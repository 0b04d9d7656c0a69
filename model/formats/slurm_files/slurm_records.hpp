#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/formats/document.hpp"
#include "model/formats/text_file.hpp"

namespace twinrack {

/// What Slurm's files say, in slurm.conf's keys and units. A record is a map, and its `key` is the name or the host
/// list that opens its line.
struct SlurmRecords {
  Document settings = Document::map();
  std::vector<Document> nodes, partitions, node_sets, down_nodes, switches, gres;
  std::string retired_key;  ///< One that Slurm has refused since 21.08, if there is any.
};

/// A slurm.conf, what it includes, and the topology.conf and gres.conf beside it.
SlurmRecords read_slurm_conf(const TextFile& file, std::vector<std::string>& notes);

/// Any of `scontrol show node`, `partition`, `topology` and `config`, one after another.
SlurmRecords read_scontrol_listing(const TextFile& file, std::vector<std::string>& notes);

/// "FILE:LINE: unknown key ...", with the nearest of `known`.
std::string unknown_key_note(const Document& setting, std::span<const std::string_view> known);

/// Keeps a cluster-wide setting if it can affect scheduling, and notes a key that is not Slurm's.
void add_slurm_setting(SlurmRecords& records, const Document& setting, std::vector<std::string>& notes);

/// The platform's `nodes`: a group for each prefix of host names and kind of node.
Document node_groups_from(const SlurmRecords& records, std::vector<std::string>& notes);

/// Notes what gres.conf says that the simulation will not follow.
void check_gres_conf(const SlurmRecords& records, const Document& groups, std::vector<std::string>& notes);

/// The records in the shape of a platform YAML.
Document platform_from(const SlurmRecords& records, Location where, std::vector<std::string>& notes);

}  // namespace twinrack
