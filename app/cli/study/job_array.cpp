#include "app/cli/study/job_array.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/terminal.hpp"
#include "model/base/text.hpp"
#include "model/formats/held_signals.hpp"
#include "model/formats/own_file.hpp"
#include "model/formats/scene_output.hpp"
#include "simgrid/launch/process.hpp"

namespace twinrack::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr Seconds slurm_patience = minute * 2;
/// How long a shared file system may take to show what a task wrote.
constexpr auto file_patience = 5s;

/// Nothing of the user's is in it: their words are its arguments, which no shell reads.
constexpr std::string_view array_script = R"(#!/bin/sh
exec "$@" --share "$SLURM_ARRAY_TASK_ID" --workers "${SLURM_CPUS_ON_NODE:-1}"
)";

std::size_t first_of_share(std::size_t units, int share, int shares) { return units * share / shares; }

/// A task reads the study file again, so each of its lines says what it took the simulation to be.
std::string identity(const study::Batch& batch, Unit unit) {
  std::vector<std::string> words = arguments_of(unit.variant == 0 ? batch.baseline : batch.variants[unit.variant - 1]);
  for (const study::Target& target : batch.method.targets) words.push_back(target.text);
  return study::digest(fmt::format("{} {} {}", unit.replica, batch.method.redraw, fmt::join(words, "\n")));
}

class Submission {
public:
  Submission(const study::Batch& batch, const JobArray& array, const study::StudyFolder& folder,
             StudyProgress& progress)
      : batch_(batch),
        folder_(folder),
        progress_(progress),
        units_(units_of(batch)),
        results_(units_.size()),
        tasks_(static_cast<int>(std::min<std::size_t>(array.tasks, units_.size()))),
        bytes_read_(tasks_) {
    submit(array);
  }

  std::vector<UnitResult> wait(const HeldSignals& interruptions) {
    progress_.begin("job " + id_, units_.size());
    using Clock = std::chrono::steady_clock;
    Clock::time_point next_question = Clock::now();
    Clock::time_point give_up = Clock::time_point::max();
    // Slurm is asked less and less often: the files tell of progress, and it only of tasks that died.
    for (std::chrono::seconds pause = 2s; reported_ < units_.size() && Clock::now() < give_up;) {
      if (interruptions.take_within(1s)) cancel();
      for (int task = 0; task < tasks_; ++task) read_lines(task);
      if (Clock::now() < next_question || give_up != Clock::time_point::max()) continue;
      if (has_ended()) give_up = Clock::now() + file_patience;
      next_question = Clock::now() + (pause = std::min<std::chrono::seconds>(pause + 1s, 60s));
    }
    for (int task = 0; task < tasks_; ++task) fetch_samples(task);
    return std::move(results_);
  }

private:
  fs::path output_of(int task) const { return folder_.work() / fmt::format("slurm-{}_{}.out", id_, task); }

  void submit(const JobArray& array) {
    const fs::path script = folder_.work() / "task.sh";
    write_own_file(script, array_script, "#!/bin/sh");
    std::vector<std::string> command{"sbatch", "--job-name=twinrack"};
    command.insert(command.end(), array.sbatch_options.begin(), array.sbatch_options.end());
    // Appended, so that what was read stays there if a task is requeued.
    command.insert(
        command.end(),
        {"--parsable", fmt::format("--array=0-{}", tasks_ - 1), "--open-mode=append",
         fmt::format("--output={}/slurm-%A_%a.out", boost::replace_all_copy(folder_.work().string(), "%", "%%")),
         "--chdir=" + fs::current_path().string(), script, fs::read_symlink("/proc/self/exe")});
    command.insert(command.end(), array.arguments.begin(), array.arguments.end());
    command.insert(command.end(), {"--shares", std::to_string(tasks_)});
    const ProcessResult sbatch = run_process(command, slurm_patience);
    const std::vector<std::string_view> lines = split(sbatch.output, "\n");
    const std::vector<std::string_view> words = split(lines.empty() ? "" : lines.back(), ";");
    if (!sbatch.failure.empty() || words.empty() || !to_number<std::int64_t>(words[0])) {
      throw std::runtime_error(
          fmt::format("the job array was not submitted: {}", trimmed(sbatch.failure + '\n' + sbatch.errors)));
    }
    id_ = words[0];
    if (words.size() > 1) cluster_ = fmt::format("--clusters={}", words[1]);
    print_notes({fmt::format("submitted job array {} with {}", id_, counted(tasks_, "task"))});
  }

  ProcessResult ask_slurm(std::vector<std::string> command) const {
    if (!cluster_.empty()) command.push_back(cluster_);
    return run_process(command, slurm_patience);
  }

  /// A controller that does not answer has not said so.
  bool has_ended() const {
    const ProcessResult squeue = ask_slurm({"squeue", "--noheader", "--format=task %i", "--jobs=" + id_});
    return squeue.failure.empty() ? squeue.output.find("task ") == std::string::npos
                                  : squeue.errors.find("Invalid job id") != std::string::npos;
  }

  [[noreturn]] void cancel() const {
    const ProcessResult scancel = ask_slurm({"scancel", id_});
    throw std::runtime_error(
        fmt::format("interrupted; job array {} {}. The same command resumes", id_,
                    scancel.failure.empty() ? "is cancelled" : "could not be cancelled: " + scancel.failure));
  }

  void read_lines(int task) {
    std::ifstream file(output_of(task));
    file.seekg(bytes_read_[task]);
    for (std::string line; std::getline(file, line) && !file.eof(); bytes_read_[task] += std::ssize(line) + 1) {
      const Json report = Json::parse(line, nullptr, false);
      if (!report.contains("unit") || report["unit"] >= units_.size()) continue;
      UnitResult& result = results_[report["unit"]];
      const bool is_new = result.name.empty() && result.failure.empty();
      result = {.name = report.at("name"), .failure = report.at("failure"), .was_reused = report.at("reused")};
      if (report.at("identity") != identity(batch_, units_[report["unit"]]))
        result.failure = "the study changed while it ran; run it again";
      if (!is_new) continue;
      ++reported_;
      progress_.count(result.was_reused);
    }
  }

  void fetch_samples(int task) {
    for (std::size_t i = first_of_share(units_.size(), task, tasks_);
         i < first_of_share(units_.size(), task + 1, tasks_); ++i) {
      UnitResult& result = results_[i];
      if (!result.failure.empty()) continue;
      result.sample = result.name.empty() ? "" : folder_.find(result.name).value_or("");
      if (!result.sample.empty()) continue;
      result.failure = exists(output_of(task))
                           ? fmt::format("task {}_{} left no result; see {}. The same command resumes", id_, task,
                                         output_of(task).string())
                           : fmt::format("task {}_{} wrote nothing: it was cancelled, or its node does not see {}", id_,
                                         task, folder_.path().string());
    }
  }

  const study::Batch& batch_;
  const study::StudyFolder& folder_;
  StudyProgress& progress_;
  std::vector<Unit> units_;
  std::vector<UnitResult> results_;
  std::size_t reported_ = 0;
  int tasks_;
  std::vector<std::streamoff> bytes_read_;  ///< Of each task's output.
  std::string id_, cluster_;
};

}  // namespace

std::vector<UnitResult> play_on_slurm(const study::Batch& batch, const JobArray& array,
                                      const study::StudyFolder& folder, StudyProgress& progress) {
  // Job ids start again when a controller loses its state, so an old output could pass for a new one.
  folder.prune(".out", {});
  // So that the array can be cancelled first.
  const HeldSignals interruptions;
  return Submission(batch, array, folder, progress).wait(interruptions);
}

void play_share(const study::Batch& batch, int share, int shares, LocalPlayer& player) {
  const std::vector<Unit> units = units_of(batch);
  const std::size_t first = first_of_share(units.size(), share, shares);
  const std::span mine = std::span(units).subspan(first, first_of_share(units.size(), share + 1, shares) - first);
  player.play(batch, mine, [&](std::size_t i, const UnitResult& result) {
    const Json report{{"unit", first + i},
                      {"identity", identity(batch, mine[i])},
                      {"name", result.name},
                      {"reused", result.was_reused},
                      {"failure", result.failure}};
    print_bytes(report.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
  });
}

}  // namespace twinrack::cli
