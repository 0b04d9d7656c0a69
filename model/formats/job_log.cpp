#include "model/formats/job_log.hpp"

#include "model/formats/logs/swf.hpp"

namespace twinrack {

bool looks_like_job_log(const TextFile& file) { return looks_like_swf(file.text); }

JobLog read_job_log(const TextFile& file, const std::vector<std::string>& /*columns*/) {
  if (looks_like_swf(file.text)) return read_swf(file);
  throw InputError(file.at(), "is not a job log in the Standard Workload Format");
}

}  // namespace twinrack
