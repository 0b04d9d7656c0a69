#include "app/cli/commands.hpp"
#include "app/cli/options/options.hpp"

namespace twinrack::cli {
namespace {

void add_platform_options(CLI::App& command, PlatformOptions& options) {
  add_text(command, "--platform", options.platform, "A bundled name, a platform YAML or a slurm.conf", "P");
  add_text(command, "--set", options.settings, "Change a value of the platform; may be repeated", "KEY=VALUE");
}

void add_kernel(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "kernel", "Run a kernel on this machine, under SMPI and as a cost model", kernel_command);
  add_text(command, "NAME", options.name, "Leave it out to list the kernels", " ");
  add_text(command, "--mode", options.mode, "native, smpi, model or all (the default)", "MODE");
  add_platform_options(command, options.platform);
  add_text(command, "--size", options.size, "Of the whole problem, in the kernel's own unit", "N");
  add_text(command, "--iterations", options.iterations, "How often the timed part is repeated", "N");
  add_text(command, "--ranks", options.ranks, "MPI ranks", "N");
  add_text(command, "--threads", options.threads, "OpenMP threads in each rank", "N");
  add_text(command, "--ranks-per-node", options.ranks_per_node, "On the platform; by default as many as have cores",
           "N");
  add_text(command, "--timeout", options.timeout, "The real time allowed to each run; 10min by default", "T");
  add_json(command, options.json);
  command.footer(R"(Examples:
  twinrack kernel triad                            here, and on Phoebe in two ways
  twinrack kernel pingpong --size 1048576          between two of its nodes
  twinrack kernel cg --ranks 1280 --mode smpi      the real code on all 20 CPU nodes)");
}

void add_export(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "export", "Write a platform for SimGrid, to run your own MPI programs on it", export_command);
  add_platform_options(command, options.platform);
  add_text(command, "--out", options.out, "The folder for platform.xml and hostfile", "DIR")->required();
  add_json(command, options.json);
  command.footer(R"(Example:
  twinrack export --out twin
  smpirun -platform twin/platform.xml -hostfile twin/hostfile -np 128 ./program)");
}

void add_calibrate(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "calibrate", "Measure this machine and write it as a platform", calibrate_command);
  CLI::Option* const check =
      command.add_flag("--check", options.check, "Predict cases not used in fitting, run them, and print the errors");
  add_text(command, "--host", options.host, "A second node like this one, to measure the network", "NODE");
  CLI::Option* const platform = add_text(command, "--platform", options.platform,
                                         "With --check: check this platform's first node, and fit nothing", "P");
  platform->needs(check);
  add_text(command, "--out", options.out, "Write the platform here, not to standard output", "FILE")
      ->excludes(platform);
  add_text(command, "--osu-latency", options.osu_latency, "osu_latency's output for two nodes", "FILE")
      ->excludes(platform);
  add_text(command, "--osu-bw", options.osu_bw, "osu_bw's output for two nodes", "FILE")->excludes(platform);
  add_text(command, "--gpu-probe", options.gpu_probe, "The CUDA probe's output", "FILE")->excludes(platform);
  command.add_option("--repeats", options.repeats, "How often to run each case; 5 by default")
      ->option_text("N")
      ->check(CLI::Range(2, 100));
  add_json(command, options.json);
  command.footer(R"(Examples:
  twinrack calibrate --out here.yaml                 on an idle machine
  twinrack calibrate --check --platform here.yaml    how far the model is from this machine
  twinrack calibrate --osu-latency latency.txt --osu-bw bw.txt)");
}

}  // namespace

void add_hardware_commands(CLI::App& app) {
  add_kernel(app);
  add_export(app);
  add_calibrate(app);
}

}  // namespace twinrack::cli
