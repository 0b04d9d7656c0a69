#include <algorithm>

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/scene_output.hpp"
#include "model/formats/scene_shell.hpp"
#include "model/formats/scene_work.hpp"
#include "model/formats/text_file.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack {
namespace {

void fill_in_default_shell(Document& shell) {
  const Field given(shell, "shell");
  const auto path = find_bundled(Bundled::Scene, idle_scene);
  if (given["modules"] || given["programs"] || given["files"] || !path) return;
  const Document scene = parse_yaml(read_text_file(*path).text, Symbol(path->string()));
  for (const std::string_view key : {"modules", "programs", "files"})
    shell.set(key, Field(scene)["shell"][key].document());
}

std::string default_shell_user(const Cluster& cluster) {
  for (const Association& association : cluster.accounting.associations) {
    if (!association.user.empty() && association.user.str() != "root") return association.user.str();
  }
  return "user";
}

Words typed_words(const Field& field, const std::string& text) {
  try {
    Words words = split_words(text);
    if (words.empty()) field.fail("there is no command here");
    return words;
  } catch (const CommandError& error) {
    field.fail(error.what());
  }
}

void check_modules(const Field& names, const ShellSetup& setup) {
  for (const std::string& name : names.words()) {
    if (setup.find_module(name) != nullptr) continue;
    std::vector<std::string_view> known;
    known.reserve(setup.modules.size());
    for (const Module& module : setup.modules) known.push_back(module.name);
    names.fail(fmt::format("there is no module '{}' under shell.modules; {}", name, suggestion(name, known)));
  }
}

InstalledProgram read_installed_program(const Field& field, const ShellSetup& setup, const Cluster& baseline) {
  field.allow_only({"work", "runs", "parallel", "needs", "prints", "exit"});
  check_modules(field["needs"], setup);
  InstalledProgram program{.name = typed_words(field, field.key()),
                           .work = read_work(field["work"], false, baseline),
                           .runs = field["runs"].duration().value_or(Seconds{}),
                           .parallel = static_cast<Parallelism>(
                               field["parallel"].choice({"no", "openmp", "mpi", "hybrid", "node"}).value_or(0)),
                           .needs = field["needs"].words(),
                           .prints = field["prints"].text().value_or(""),
                           .exit_code = field["exit"].integer(0, 255).value_or(0)};
  for (std::string& word : program.name) word = name_in_home(word);
  if (field["work"]["ranks"]) field["work"]["ranks"].fail("srun or mpirun decides this; write `parallel: mpi`");
  if (program.work.threads > 0 && program.parallel != Parallelism::None)
    field["work"]["threads"].fail("a fixed number of threads goes with `parallel: no`");
  if (!program.work.mpi.empty() && program.parallel != Parallelism::Mpi && program.parallel != Parallelism::Hybrid)
    field["work"]["mpi"].fail("this needs `parallel: mpi` or `hybrid`");
  return program;
}

Environment read_environment(const Field& field) {
  Environment environment;
  for (const Field& variable : field.entries()) environment[variable.key()] = variable.text().value_or("");
  return environment;
}

/// A job has its own USER and HOME.
void add_environment(const Environment& environment, Document& entry) {
  for (const auto& [name, value] : environment) {
    if (name != "USER" && name != "HOME") entry.section("env").add(name, Document::of(value));
  }
}

}  // namespace

bool uses_shell(const SceneSource& source) {
  const auto has_typed = [&](std::string_view list) {
    return std::ranges::any_of(source[list].items(), [](const Field& item) { return item.is_map() && item["typed"]; });
  };
  return source["shell"] || has_typed("jobs") || has_typed("events");
}

std::shared_ptr<const ShellSetup> read_shell_setup(Document& root, const Cluster& baseline) {
  Field(root)["shell"].allow_only({"user", "outside", "modules", "programs", "files"});
  fill_in_default_shell(root.section("shell"));
  const Field shell = Field(root)["shell"];
  ShellSetup setup{.user = shell["user"].text().value_or(default_shell_user(baseline)),
                   .starts_outside = shell["outside"].boolean().value_or(false)};
  if (setup.user.empty() || setup.user.find_first_of(" /\n") != std::string::npos)
    shell["user"].fail_expecting("one word");
  for (const Field& module : shell["modules"].entries()) {
    module.allow_only({"about", "loads"});
    setup.modules.push_back({module.key(), module["about"].text().value_or(""), module["loads"].words()});
  }
  std::ranges::sort(setup.modules, node_name_less, [](const Module& module) { return lowered(module.name); });
  for (const Field& module : shell["modules"].entries()) check_modules(module["loads"], setup);
  for (const Field& program : shell["programs"].entries())
    setup.programs.push_back(read_installed_program(program, setup, baseline));
  for (const Field& file : shell["files"].entries()) setup.files[name_in_home(file.key())] = file.text().value_or("");
  return std::make_shared<ShellSetup>(std::move(setup));
}

TypedJob read_typed_job(const Field& entry, const CommandContext& context,
                        const std::shared_ptr<const ShellSetup>& setup) {
  entry.allow_only({"id", "name", "at", "user", "on", "typed", "text", "env"});
  const auto read_script = [&](const std::string& name) -> std::optional<BatchScript> {
    const std::string file = name.empty() ? "sbatch" : std::filesystem::path(name).filename().string();
    if (const auto text = entry["text"].text()) return BatchScript{file, *text};
    const auto found = setup->files.find(name_in_home(name));
    if (found == setup->files.end()) entry["typed"].fail("its script is neither in `text` nor under shell.files");
    return BatchScript{file, found->second};
  };
  TypedJob job = typed_job(typed_words(entry["typed"], *entry["typed"].text()), context, setup,
                           read_environment(entry["env"]), read_script);
  if (const auto name = entry["name"].text()) job.submission.job.name = Symbol(*name);
  return job;
}

TypedLine read_typed_line(const Field& event, Seconds at, const std::shared_ptr<const ShellSetup>& setup) {
  event.allow_only({"at", "in", "typed", "env"});
  const std::string line = *event["typed"].text();
  return {at, *event["in"].required().long_integer(1, std::numeric_limits<std::int64_t>::max()),
          std::make_shared<Script>(
              Script{.kind = line == typed_interrupt ? Script::Kind::Interrupt : Script::Kind::Attached,
                     .setup = setup,
                     .typed = line,
                     .text = line,
                     .environment = read_environment(event["env"])})};
}

std::string typed_job_setting(const TypedJob& job, std::string_view host) {
  const Job& request = job.submission.job;
  Document entry = Document::map();
  entry.add("id", Document::of(to_string(request.id)));
  entry.add("at", Document::of(scene_time(request.submit)));
  entry.add("user", Document::of(request.user.str()));
  if (!host.empty()) entry.add("on", Document::of(host));
  entry.add("typed", Document::of(job.script.typed));
  if (job.script.kind == Script::Kind::Batch && !job.option("wrap")) entry.add("text", Document::of(job.script.text));
  add_environment(job.script.environment, entry);
  return appending("jobs", entry);
}

std::string typed_line_setting(Seconds at, std::int64_t job, std::string_view line, const Environment& environment) {
  Document event = Document::map();
  event.add("at", Document::of(scene_time(at)));
  event.add("in", Document::of(std::to_string(job)));
  event.add("typed", Document::of(line));
  add_environment(environment, event);
  return appending("events", event);
}

}  // namespace twinrack
