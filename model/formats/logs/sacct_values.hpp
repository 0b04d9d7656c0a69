#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/cluster/tres.hpp"
#include "model/workload/job.hpp"

/// The spellings of sacct's values. A parser gives nothing for text it cannot read and for an absurd amount.
namespace twinrack::sacct {

/// "12", "12_3", "12+1", or a range of array tasks that have not started: "12_[4-9,20%3]".
struct RecordId {
  struct Tasks {
    int first = 0, last = 0, stride = 1;
  };

  JobId id;
  std::vector<Tasks> ranges;

  std::int64_t job_count() const;
};
std::optional<RecordId> parse_record_id(std::string_view text);
/// "12.batch" or "12_3.0".
bool is_step_id(std::string_view text);

/// "CANCELLED by 1004", "OUT_OF_ME+" or "CD".
std::optional<JobState> parse_state(std::string_view text);

/// "12", "12.0", "1,024" or "1.50K".
std::optional<int> parse_count(std::string_view text);

/// "1-02:03:04", "03:04.567", "2 days 03:04:05", "UNLIMITED", or a whole number of `bare_unit`.
std::optional<Seconds> parse_span(std::string_view text, Seconds bare_unit);
/// "", "Partition_Limit" or "INVALID".
bool is_unset_span(std::string_view text);

/// ReqMem, which is per CPU ("2800Mc") or per node ("62.50Gn") before Slurm 21.08, and a total since.
struct Memory {
  Mebibytes amount;
  MemoryPer per = MemoryPer::Default;  ///< Default for a total.
};
std::optional<Memory> parse_memory_request(std::string_view text);

struct Resources {
  Tres amounts;
  std::string_view gpu_type;    ///< If all its GPUs are of one named type.
  bool has_unmodelled = false;  ///< Licences, or generic resources other than whole GPUs.
};
/// "cpu=4,gres/gpu:a100=1,gres/gpu=1,mem=16G,node=1", which holds one GPU.
std::optional<Resources> parse_tres(std::string_view text);
/// The GPUs in the retired ReqGRES and AllocGRES: "gpu", "gpu:2" or "gpu:k80:2,mic:1".
Resources parse_gres(std::string_view text);

}  // namespace twinrack::sacct
