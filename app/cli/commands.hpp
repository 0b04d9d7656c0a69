#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/chosen_platform.hpp"
#include "model/formats/scene_file.hpp"

/// The commands, one to a file. Each prints its result or throws; main.cpp turns that into an exit status.
/// To add one, declare it here and give it its options in options/.
namespace twinrack::cli {

struct RunOptions {
  SceneOptions scene;
  std::optional<std::string> out;
  bool json = false;
};

struct ReportOptions {
  SceneOptions source;  ///< Its `scene` may also be the folder of a comparison, a sweep or a plan.
  std::string out;
  std::string price, co2, pue;  ///< As text, so that their faults can be worded.
  std::string currency, title;
  bool anonymise = false, json = false;
};

struct ShellOptions {
  SceneOptions scene;
  std::string save;
};

struct InspectOptions {
  std::string file;
  std::vector<std::string> columns;
  bool json = false;
};

struct ExplainOptions {
  std::string run, job;
  bool json = false;
};

struct ExportOptions {
  PlatformOptions platform;
  std::string out;
  bool json = false;
};

struct CalibrateOptions {
  std::string out, host, osu_latency, osu_bw, gpu_probe, platform;
  int repeats = 5;
  bool check = false, json = false;
};

/// Numbers stay text here, so that their faults can be worded. Empty is the default.
struct KernelOptions {
  std::string name;
  std::string mode = "all";
  PlatformOptions platform;
  std::string size, iterations, ranks, threads, ranks_per_node, timeout;
  bool json = false;
};

struct LessonOptions {
  std::string lesson;  ///< Empty to list the bundled ones.
  bool check = false, json = false;
};

void run_command(const RunOptions& options);
void validate_command(const RunOptions& options);
void diagnose_command(const RunOptions& options);
void report_command(const ReportOptions& options);
void inspect_command(const InspectOptions& options);
void explain_command(const ExplainOptions& options);
void kernel_command(const KernelOptions& options);
void lesson_command(const LessonOptions& options);
void export_command(const ExportOptions& options);
void calibrate_command(const CalibrateOptions& options);
void shell_command(const ShellOptions& options);
/// For a terminal: its simulation, with a socket as standard input.
void shell_worker_command();
/// Becomes the twinrack-gui that is beside this program.
void gui_command(std::vector<std::string> arguments);
/// For the window: the run stream on standard output, and "progress DONE TOTAL" lines on standard error.
void worker_command(const SceneOptions& options);

/// Carries out the command that the arguments name. Bad usage throws InputError.
void run_command_line(int argc, const char* const* argv);

}  // namespace twinrack::cli
