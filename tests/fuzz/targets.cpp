#include "tests/fuzz/targets.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/commands/admin_command.hpp"
#include "model/commands/sbatch.hpp"
#include "model/commands/shell/shell.hpp"
#include "model/formats/input_kind.hpp"
#include "model/formats/job_log.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/sacctmgr.hpp"

namespace twinrack::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view small_platform = R"(
name: small
login: {cores: 2}
nodes: {n: {count: 4, cores: 8, memory: 16GB}, g: {count: 1, cores: 8, memory: 64GB, gpus: "a100:2"}}
partitions: {cpu: {nodes: n, default: yes, max_time: 10:00:00}, gpu: {nodes: g}}
)";

/// Writes a file in a folder that lasts as long as the process.
fs::path written(std::string_view name, std::string_view bytes) {
  struct Folder {
    std::string path = fs::temp_directory_path() / "twinrack-fuzz-XXXXXX";
    Folder() {
      if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
    }
    ~Folder() {
      std::error_code ignored;
      fs::remove_all(path, ignored);
    }
  };
  static const Folder folder;
  fs::path path = fs::path(folder.path) / name;
  fs::remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

const std::string& small_platform_file() {
  static const std::string path = written("small.yaml", small_platform);
  return path;
}

CommandContext context() {
  static const Cluster cluster = [] {
    std::vector<std::string> notes;
    return build_cluster(read_platform(read_text_file(small_platform_file()), notes), notes);
  }();
  return {cluster, {}, hour, Symbol("alice")};
}

/// A scene may rightly take long, so only its beginning is played, and only if it is small.
void play_beginning(const SceneOptions& options) {
  Scene scene = load_scene(options);
  if (scene.workload.jobs.size() > 200 || scene.cluster.nodes.size() > 200) return;
  Stage stage = stage_without_simgrid();
  stage.stops_at = [moments = 0](Seconds) mutable { return ++moments > 200; };
  play_out(std::move(scene), stage);
}

void hostlist(std::string_view input) {
  const std::vector<std::string> names = expand_hostlist(input);
  if (names.size() < 1'000 && expand_hostlist(compress_hostlist(names)) != names)
    throw std::logic_error("the names are not those of their own host list");
}

/// Options of sbatch, or a whole scontrol or scancel command.
void command(std::string_view input) {
  const Words words = split_words(input);
  if (!words.empty() && is_one_of(words.front(), "scontrol scancel")) {
    admin_command(words, context());
  } else {
    sbatch(words, context());
  }
}

void script(std::string_view input) {
  sbatch({"job.sh"}, context(), [&](const std::string& name) { return BatchScript{name, std::string(input)}; });
}

/// Form feeds part the input into a slurm.conf, or any other platform, and the files beside it.
void slurm_conf(std::string_view input) {
  const auto next_part = [&] {
    const std::string_view part = input.substr(0, input.find('\f'));
    input.remove_prefix(std::min(part.size() + 1, input.size()));
    return part;
  };
  const fs::path path = written("slurm.conf", next_part());
  for (const std::string_view name : {"gres.conf", "topology.conf", "included.conf"}) written(name, next_part());
  std::vector<std::string> notes;
  count_platform(read_platform(read_text_file(path), notes), notes);
}

/// Playing takes far longer than reading, so only one log in four is played.
void job_log(std::string_view name, std::string_view input) {
  const fs::path path = written(name, input);
  const TextFile file = read_input(path);
  if (!read_job_log(file).workload.jobs.empty() && input.size() % 4 == 0)
    play_beginning({.platform = small_platform_file(), .workload = path});
}

void accounts(std::string_view input) {
  const TextFile file = read_text_file(written("accounts.txt", input));
  kind_of(file);
  Accounting accounting;
  std::vector<std::string> notes;
  read_sacctmgr(file, accounting, notes);
}

void scene(std::string_view input) { play_beginning({.scene = written("scene.yaml", input)}); }

void terminal(std::string_view input) {
  static Shell shell({.scene = {.platform = small_platform_file()}});
  shell.reset();
  for_each_line(input, [](std::string_view line, int) {
    if (shell.is_over()) return;
    shell.completions(line);
    shell.enter(line);
  });
}

}  // namespace

void Target::operator()(std::string_view input) const {
  try {
    read(input);
  } catch (const InputError&) {
  } catch (const CommandError&) {
    if (read != command) throw;
  }
}

std::span<const Target> targets() {
  static constexpr auto all = std::to_array<Target>({{"hostlist", hostlist},
                                                     {"sbatch", command},
                                                     {"script", script},
                                                     {"slurm_conf", slurm_conf},
                                                     {"sacct", [](std::string_view in) { job_log("log.sacct", in); }},
                                                     {"swf", [](std::string_view in) { job_log("log.swf", in); }},
                                                     {"accounts", accounts},
                                                     {"scene", scene},
                                                     {"terminal", terminal}});
  return all;
}

}  // namespace twinrack::fuzz
