#include "model/commands/scripts/script.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/sbatch_options.hpp"

namespace twinrack {
namespace {

constexpr auto srun_only_options = std::to_array<OptionSpec>({{"cpu-bind"},
                                                              {"cpu_bind"},
                                                              {"exact", 0, Takes::Nothing},
                                                              {"interactive", 0, Takes::Nothing},
                                                              {"jobid"},
                                                              {"kill-on-bad-exit", 'K', Takes::OptionalValue},
                                                              {"label", 'l', Takes::Nothing},
                                                              {"mpi"},
                                                              {"overlap", 0, Takes::Nothing},
                                                              {"preserve-env", 'E', Takes::Nothing},
                                                              {"pty", 0, Takes::Nothing},
                                                              {"unbuffered", 'u', Takes::Nothing},
                                                              {"x11", 0, Takes::OptionalValue}});
constexpr std::string_view sbatch_only_options = "array wrap parsable wait ignore-pbs requeue no-requeue";

std::string base_name(const std::string& path) { return std::filesystem::path(path).filename().string(); }

/// --export=NONE, or a list of ALL, NAME and NAME=VALUE.
Environment passed_on(const Environment& all, std::string_view list) {
  Environment passed;
  for (const std::string_view item : split(list, ",")) {
    const std::string name(item.substr(0, item.find('=')));
    if (equal_ignoring_case(item, "ALL")) passed.insert(all.begin(), all.end());
    if (all.contains(name)) passed[name] = all.at(name);
    if (name.size() < item.size()) passed[name] = item.substr(name.size() + 1);
  }
  return passed;
}

void read_sbatch(const Words& words, const CommandContext& context, const ScriptReader& read_script, TypedJob& job) {
  Script& script = job.script;
  job.submission = sbatch(words, context, [&](const std::string& name) {
    std::optional<BatchScript> file = read_script(name);
    if (!file && name.empty()) throw CommandError("Batch script is empty!");
    script.name = name;
    if (file) script.text = file->bytes;
    return file;
  });
  if (!job.submission.job.refusal.empty()) return;
  job.given = parse_arguments(words, sbatch_option_specs(), Operands::EndOptions);
  job.given.options = job.submission.options;
  if (!job.given.operands.empty()) script.arguments.assign(job.given.operands.begin() + 1, job.given.operands.end());
  script.copies = job.submission.job_count();
  if (script.text.empty()) script.text = job.option("wrap").value_or("");
  script.output = job.option("output").value_or(job.submission.tasks.empty() ? "slurm-%j.out" : "slurm-%A_%a.out");
  script.errors = job.option("error").value_or(script.output);
}

void read_srun(const std::string& name, const Words& words, const CommandContext& context, TypedJob& job) {
  job.given = parse_srun(words);
  Words command = job.given.operands;
  if (name == "srun" && command.empty()) throw CommandError("No command given to execute.");
  job.script.kind = name == "salloc" || starts_a_shell(command) ? Script::Kind::Allocation : Script::Kind::Attached;

  Words request{"--wrap=", "--no-requeue",
                "--job-name=" + (command.empty() ? "interactive" : base_name(command.front()))};
  if (const Symbol qos = context.cluster.accounting.salloc_qos;
      !qos.empty() && job.script.kind == Script::Kind::Allocation)
    request.push_back("--qos=" + qos.str());
  for (const auto& [spec, value] : job.given.options) {
    if (std::ranges::count(srun_only_options, spec.name, &OptionSpec::name) == 0)
      request.push_back(fmt::format("--{}{}", spec.name, value ? "=" + *value : ""));
  }
  job.submission = sbatch(request, context);
  if (job.script.kind == Script::Kind::Allocation) return;
  if (job.option("label")) command.insert(command.begin(), "--label");
  job.script.text = "srun " + quoted_line(command);
  job.script.output = job.option("output").value_or("");
  job.script.errors = job.option("error").value_or(job.script.output);
}

}  // namespace

bool starts_a_shell(const Words& command) {
  return !command.empty() && is_one_of(base_name(command.front()), "bash sh zsh") &&
         std::all_of(command.begin() + 1, command.end(), [](const std::string& word) { return word.starts_with('-'); });
}

Arguments parse_srun(std::span<const std::string> words) {
  static const std::vector<OptionSpec> known = [] {
    std::vector<OptionSpec> all(srun_only_options.begin(), srun_only_options.end());
    std::ranges::copy_if(sbatch_option_specs(), std::back_inserter(all),
                         [](const OptionSpec& spec) { return !is_one_of(spec.name, sbatch_only_options); });
    return all;
  }();
  return parse_arguments(words, known, Operands::EndOptions);
}

TypedJob typed_job(const Words& words, const CommandContext& context, const std::shared_ptr<const ShellSetup>& setup,
                   Environment environment, const ScriptReader& read_script) {
  TypedJob job{.script = {.setup = setup, .typed = quoted_line(words), .environment = std::move(environment)}};
  const std::string& name = words.front();
  const Words arguments(words.begin() + 1, words.end());
  Job& request = job.submission.job = {.name = Symbol(base_name(name)), .user = context.user, .submit = context.now};
  try {
    if (name == "sbatch") {
      read_sbatch(arguments, context, read_script, job);
    } else if (name == "srun" || name == "salloc") {
      read_srun(name, arguments, context, job);
    } else {
      request.on_login_node = true;
      job.script.kind = Script::Kind::Attached;
      job.script.text = job.script.typed;
    }
  } catch (const CommandError& error) {
    request.refusal = Symbol(error.what());
  }
  job.script.comment = job.option("comment").value_or("");
  if (const auto list = job.option("export")) job.script.environment = passed_on(job.script.environment, *list);
  return job;
}

}  // namespace twinrack
