#include "app/cli/study/local_player.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/formats/run_stream.hpp"
#include "model/study/files/sample_bytes.hpp"
#include "model/study/replica.hpp"
#include "simgrid/launch/process.hpp"
#include "simgrid/simulation.hpp"

namespace twinrack::cli {
namespace {

constexpr const char* run_extension = ".run";

/// A worker's reply: a line "NAME REUSED SIZE", the sample of that size, and for a baseline its run.
std::string reply_bytes(const std::string& name, bool was_reused, std::string_view sample, std::string_view run) {
  return fmt::format("{} {:d} {}\n{}{}", name, was_reused, sample.size(), sample, run);
}

/// Leaves the run in `reply.bytes`.
UnitResult take_result(Reply& reply) {
  if (!reply.failure.empty()) return {.failure = reply.failure};
  const std::size_t start = reply.bytes.find('\n') + 1;
  const std::vector<std::string_view> words = split(std::string_view(reply.bytes).substr(0, start), " \n");
  const std::size_t size = *to_number<std::size_t>(words[2]);
  UnitResult result{
      .name = std::string(words[0]), .sample = reply.bytes.substr(start, size), .was_reused = words[1] == "1"};
  reply.bytes.erase(0, start + size);
  return result;
}

}  // namespace

std::vector<Unit> units_of(const study::Batch& batch) {
  std::vector<Unit> units;
  for (int replica = 0; replica < batch.method.replicas; ++replica) {
    for (int variant = 0; variant <= std::ssize(batch.variants); ++variant) units.push_back({replica, variant});
  }
  return units;
}

study::Played gather(const study::Batch& batch, std::span<const UnitResult> results) {
  study::Played played{.variants = std::vector<study::Samples>(batch.variants.size())};
  const std::vector<Unit> units = units_of(batch);
  for (std::size_t i = 0; i < units.size(); ++i) {
    study::Samples& samples = units[i].variant == 0 ? played.baseline : played.variants[units[i].variant - 1];
    if (!samples.failure.empty()) continue;
    if (results[i].failure.empty()) {
      samples.replicas.push_back(study::unpack_sample(results[i].sample));
    } else {
      samples = {.failure = results[i].failure};
    }
  }
  return played;
}

LocalPlayer::LocalPlayer(const study::StudyFolder* folder, WorkerLimits limits) : folder_(folder), limits_(limits) {
  if (folder != nullptr)
    program_ = study::digest_of_file("/proc/self/exe") + study::digest_of_file(helper_path("engine.so"));
  // Once for all workers, and its thread has to be gone before they are made.
  finish_loading_simgrid();
}

/// In a worker. The name is made from what was really read, so a file that changes meanwhile cannot poison the folder.
std::string LocalPlayer::work_on(const study::Batch& batch, Unit unit, const Baseline* baseline) const {
  const study::Method& method = batch.method;
  const int replica = batch.first_replica + unit.replica;
  Scene scene = study::load_replica(unit.variant == 0 ? batch.baseline : batch.variants[unit.variant - 1], replica,
                                    method.redraw);
  study::require_repeatable(scene);
  std::string name = fmt::format("{} {} {} {} {}", program_, study::fingerprint(scene), replica, method.by_owner,
                                 baseline == nullptr ? "" : baseline->result.name);
  for (const study::Target& target : method.targets) name += '\n' + target.text;
  name = study::digest(name);

  const bool keeps_run = baseline == nullptr && !batch.variants.empty();
  if (folder_ != nullptr) {
    const std::optional<std::string> sample = folder_->find(name);
    const std::optional<std::string> run = keeps_run ? folder_->find(name + run_extension) : "";
    if (sample && run) return reply_bytes(name, true, *sample, *run);
  }

  Run run = simulate(std::move(scene));
  study::Sample sample =
      baseline == nullptr ? study::sample_of(run, run, method.targets, false)
                          : study::sample_of(run, read_run_stream(baseline->run, {}), method.targets, method.by_owner);
  if (baseline == nullptr && replica == 0) study::describe_baseline(run, sample);
  const std::string packed = study::pack(sample);
  std::string stream;
  if (keeps_run) write_run_stream(study::as_baseline(std::move(run)), [&](std::string_view piece) { stream += piece; });
  if (folder_ != nullptr) folder_->keep(name, packed);
  if (folder_ != nullptr && keeps_run) folder_->keep(name + run_extension, stream);
  return reply_bytes(name, false, packed, stream);
}

void LocalPlayer::play(const study::Batch& batch, std::span<const Unit> units,
                       const std::function<void(std::size_t, UnitResult)>& done) {
  std::vector<int> replicas;
  std::map<int, std::size_t> asked_for;
  std::vector<std::size_t> variants;
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (replicas.empty() || replicas.back() != units[i].replica) replicas.push_back(units[i].replica);
    if (units[i].variant == 0) asked_for[units[i].replica] = i;
  }

  std::map<int, Baseline> baselines;
  run_in_workers(
      replicas.size(), limits_, [&](std::size_t i) { return work_on(batch, {replicas[i]}, nullptr); },
      [&](std::size_t i, Reply reply) {
        const Baseline& baseline = baselines[replicas[i]] = {take_result(reply), std::move(reply.bytes)};
        runs_used_.insert(baseline.result.name + run_extension);
        if (asked_for.contains(replicas[i])) done(asked_for[replicas[i]], baseline.result);
      });

  for (std::size_t i = 0; i < units.size(); ++i) {
    const std::string& failure = baselines[units[i].replica].result.failure;
    if (units[i].variant > 0 && failure.empty()) variants.push_back(i);
    if (units[i].variant > 0 && !failure.empty()) done(i, {.failure = "the baseline failed: " + failure});
  }
  run_in_workers(
      variants.size(), limits_,
      [&](std::size_t i) { return work_on(batch, units[variants[i]], &baselines[units[variants[i]].replica]); },
      [&](std::size_t i, Reply reply) { done(variants[i], take_result(reply)); });
}

void LocalPlayer::tidy() const {
  if (folder_ != nullptr) folder_->prune(run_extension, runs_used_);
}

}  // namespace twinrack::cli
