#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/check_text.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/result_text.hpp"
#include "app/cli/terminal.hpp"
#include "model/base/text.hpp"
#include "model/calibration/trial_plan.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/calibration/calibrated_platform.hpp"
#include "model/formats/calibration/gpu_probe.hpp"
#include "model/formats/calibration/osu.hpp"
#include "model/formats/own_file.hpp"
#include "model/formats/platform.hpp"
#include "simgrid/launch/process.hpp"
#include "simgrid/launch/this_machine.hpp"
#include "simgrid/launch/time_trials.hpp"

namespace twinrack::cli {
namespace {

/// The machines to measure.
class Testbed {
public:
  explicit Testbed(const CalibrateOptions& options) : other_(options.host), rounds_(options.repeats) {
    if (std::getenv("SLURM_JOB_ID") != nullptr && std::getenv("SLURMD_NODENAME") == nullptr) {
      throw InputError({},
                       "this shell holds a Slurm allocation but is not on one of its nodes, so the kernels would run "
                       "on another machine; start calibrate with sbatch, or from `srun --pty bash`");
    }
    const auto fits_a_name = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_';
    };
    if (!std::ranges::all_of(other_, fits_a_name) || other_.starts_with('-'))
      throw InputError({}, fmt::format("--host is '{}', but it should be the name of one other node", other_));
    if (nodes() > 1 && (other_ == machine.name || other_ == "localhost"))
      throw InputError({}, fmt::format("--host is '{}', which is this machine; name another node", other_));
  }

  int nodes() const { return other_.empty() ? 1 : 2; }

  std::vector<Trial> timed(std::vector<Trial> trials, std::string_view purpose) const {
    trials = time_trials(std::move(trials), rounds_, {machine.name, other_}, [&](int round, int cases) {
      print_diagnostic(fmt::format(
          "{}: {}, {}\n", purpose, counted(cases, "case"),
          round <= rounds_ ? fmt::format("round {} of {}", round, rounds_) : "again, as other programs were busy"));
    });
    if (const auto disturbed = std::ranges::count_if(trials, &Trial::disturbed); disturbed > 0) {
      print_notes(
          {fmt::format("other programs kept taking the cores in {} of {}, so those times are too long; "
                       "measure on an idle machine",
                       disturbed, counted(std::ssize(trials), "case"))});
    }
    return trials;
  }

  Machine machine = this_machine();

private:
  std::string other_;
  int rounds_;
};

std::optional<GpuProbe> probe_own_gpus() {
  const std::filesystem::path program = helper_path("gpu-probe");
  if (!exists(program)) return std::nullopt;
  const ProcessResult probe = run_process({program}, minute * 2);
  if (probe.failure.empty()) return read_gpu_probe({program, probe.output});
  print_notes({fmt::format("no GPU was measured: {}. {}", probe.failure, trimmed(probe.errors))});
  return std::nullopt;
}

Calibration measure_and_fit(const CalibrateOptions& options, const Testbed& testbed) {
  // Whatever can be refused is, before the long part.
  if (!options.out.empty()) check_own_file(options.out, calibrated_mark);
  Measurements measured{testbed.machine};
  if (!options.osu_latency.empty())
    measured.osu_latency = read_osu(read_text_file(options.osu_latency), OsuTest::Latency);
  if (!options.osu_bw.empty()) measured.osu_bandwidth = read_osu(read_text_file(options.osu_bw), OsuTest::Bandwidth);
  measured.gpu = options.gpu_probe.empty() ? probe_own_gpus() : read_gpu_probe(read_text_file(options.gpu_probe));
  measured.trials = testbed.timed(fitting_trials(testbed.machine, testbed.nodes()), "Calibrating");
  Calibration calibration = calibrate(measured);
  if (!options.out.empty()) write_own_file(options.out, platform_yaml(calibration), calibrated_mark);
  return calibration;
}

void check_against(const TextFile& platform, const Testbed& testbed, bool as_json) {
  std::vector<std::string> notes;
  const Cluster cluster = build_cluster(read_platform(platform, notes), notes);
  if (std::ssize(cluster.nodes) < testbed.nodes())
    throw InputError(platform.at(), "this platform has one node; calibrate with --host too, or check without it");
  if (const int cores = cluster.group_of(0).cores; cores != testbed.machine.cores) {
    notes.push_back(fmt::format("predictions are for {}, which has {}; this machine has {}", cluster.nodes.front().name,
                                counted(cores, "core"), testbed.machine.cores));
  }
  print_notes(notes);
  const ModelCheck check =
      check_model(testbed.timed(held_out_trials(testbed.machine, testbed.nodes()), "Checking"), cluster);
  if (as_json) return print_bytes(json_text(check_json(check, testbed.machine)));
  print_result(check_text(check, testbed.machine));
}

}  // namespace

void calibrate_command(const CalibrateOptions& options) {
  const Testbed testbed(options);
  if (!options.platform.empty())
    return check_against(read_text_file(find_file_or_bundled(Bundled::Platform, options.platform)), testbed,
                         options.json);
  const Calibration calibration = measure_and_fit(options, testbed);
  // Through the text, so that what is checked is what a user would get.
  if (options.check) return check_against({"calibrated.yaml", platform_yaml(calibration)}, testbed, options.json);
  if (options.json) return print_bytes(json_text(calibration_json(calibration)));
  print_result(options.out.empty() ? platform_yaml(calibration) : labelled("Saved", options.out));
}

}  // namespace twinrack::cli
