#include "model/analysis/job_classes.hpp"

namespace twinrack {
namespace {

JobClass by_partition(const Attempt& attempt) { return {0, attempt.partition.str()}; }

JobClass by_account(const Attempt& attempt) { return {0, attempt.account.str()}; }

JobClass by_user(const Attempt& attempt) { return {0, attempt.user.str()}; }

JobClass by_size(const Attempt& attempt) {
  const std::int64_t cpus = attempt.tres.cpus;
  if (cpus <= 1) return {0, "1 CPU"};
  if (cpus <= 8) return {1, "2 to 8 CPUs"};
  if (cpus <= 64) return {2, "9 to 64 CPUs"};
  if (cpus <= 512) return {3, "65 to 512 CPUs"};
  return {4, "over 512 CPUs"};
}

JobClass by_time_limit(const Attempt& attempt) {
  const Seconds limit = attempt.time_limit;
  if (limit <= hour) return {0, "up to 1 h"};
  if (limit <= hour * 6) return {1, "1 h to 6 h"};
  if (limit <= day) return {2, "6 h to 1 d"};
  if (limit != never) return {3, "over 1 d"};
  return {4, "no limit"};
}

JobClass by_gpu_use(const Attempt& attempt) {
  return attempt.tres.gpus == 0 ? JobClass{0, "without GPUs"} : JobClass{1, "with GPUs"};
}

}  // namespace

const std::array<Classifier, 4> classifiers{{{"partition", "partition", by_partition},
                                             {"size", "size", by_size},
                                             {"time_limit", "time limit", by_time_limit},
                                             {"gpu_use", "GPU use", by_gpu_use}}};
const std::array<Classifier, 2> owner_classifiers{{{"account", "account", by_account}, {"user", "user", by_user}}};

}  // namespace twinrack
