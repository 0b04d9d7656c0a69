#include "model/commands/batch_script.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/sbatch_values.hpp"

namespace twinrack {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

void append_words(std::string_view directive, Words& words) {
  for (std::string& word : split_words(directive, Comments::Anywhere)) words.push_back(std::move(word));
}

/// Unlike #SBATCH lines, these count after the first command too, for 100 lines that are not comments.
Words foreign_words(std::string_view script, std::string_view prefix) {
  Words words;
  for (int others = 0; !script.empty() && others <= 100;) {
    const std::string_view line = take_line(script);
    if (line.starts_with(prefix)) append_words(line.substr(prefix.size()), words);
    if (!line.starts_with('#')) ++others;
  }
  return words;
}

/// Another scheduler's option, and the sbatch option it becomes: none if that is empty.
struct Translation {
  char letter;
  std::string_view sbatch_name;
  Takes takes = Takes::Value;
};

constexpr auto pbs_options = std::to_array<Translation>({{'a', "begin"},
                                                         {'A', "account"},
                                                         {'h', "hold", Takes::Nothing},
                                                         {'J', "array"},
                                                         {'t', "array"},
                                                         {'N', "job-name"},
                                                         {'p', "nice"},
                                                         {'q', "partition"},
                                                         {'l'},
                                                         {'W'},
                                                         {'c'},
                                                         {'C'},
                                                         {'e'},
                                                         {'j'},
                                                         {'k'},
                                                         {'m'},
                                                         {'M'},
                                                         {'o'},
                                                         {'r'},
                                                         {'S'},
                                                         {'u'},
                                                         {'v'},
                                                         {'I', "", Takes::Nothing},
                                                         {'V', "", Takes::Nothing},
                                                         {'z', "", Takes::Nothing}});

constexpr auto bsub_options = std::to_array<Translation>({{'J', "job-name"},
                                                          {'m', "nodelist"},
                                                          {'M', "mem-per-cpu"},
                                                          {'n', "ntasks"},
                                                          {'q', "partition"},
                                                          {'W', "time"},
                                                          {'x', "exclusive", Takes::Nothing},
                                                          {'c'},
                                                          {'e'},
                                                          {'o'}});

/// Each option's `spec.name` is sbatch's.
std::vector<GivenOption> translate(const Words& words, std::span<const Translation> table) {
  std::vector<OptionSpec> specs;
  for (const Translation& entry : table) specs.push_back({entry.sbatch_name, entry.letter, entry.takes});
  Arguments arguments = parse_arguments(words, specs, Operands::EndOptions);
  if (!arguments.operands.empty()) throw CommandError("Invalid argument: " + arguments.operands.front());
  return std::move(arguments.options);
}

class PbsReader {
public:
  PbsReader(SbatchOptions& options, const CommandContext& context) : options_(options), context_(context) {}

  void read(const Words& words) {
    for (const auto& [spec, value] : translate(words, pbs_options)) {
      if (!spec.name.empty()) apply_sbatch_option(spec.name, value, options_, context_);
      if (spec.letter == 'W' && lowered(*value).starts_with("depend=")) set("dependency", value->substr(7));
      if (spec.letter != 'l') continue;
      for (const std::string_view resource : split(*value, ",")) read_resource(resource);
    }
  }

private:
  static std::pair<std::string, std::string_view> key_and_value(std::string_view text) {
    const std::size_t equals = std::min(text.find('='), text.size());
    return {lowered(text.substr(0, equals)), text.substr(std::min(equals + 1, text.size()))};
  }

  void set(std::string_view name, std::string_view value) {
    apply_sbatch_option(name, std::string(value), options_, context_);
  }

  void read_resource(std::string_view resource) {
    const auto [key, value] = key_and_value(resource);
    if (key == "nodes") read_nodes(value);
    if (is_one_of(key, "select ncpus mpiprocs")) read_chunk(resource);
    if (is_one_of(key, "walltime cput pcput")) set("time", value);
    if (key == "mem" || key == "nice") set(key, value);
    if (key == "file") set("tmp", value);
    if (key == "proc") set("constraint", value);
    if (key == "naccelerators") set("gres", fmt::format("gpu:{}", value));
    if (key == "accelerator" && equal_ignoring_case(value, "true") && options_.gres.empty()) set("gres", "gpu:1");
  }

  /// Torque's "2:ppn=4:gpus=1". sbatch takes any other word for a node's name.
  void read_nodes(std::string_view text) {
    std::int64_t nodes = 0;
    std::int64_t per_node = 0;
    std::vector<std::string_view> names;
    for (const std::string_view part : split(text, ":+")) {
      const auto [key, value] = key_and_value(part);
      if (key == "gpus") {
        set("gpus-per-node", value);
      } else if (key == "ppn") {
        per_node = saturated(per_node + to_number<int>(value).value_or(0));
      } else if (const auto count = to_number<int>(part)) {
        nodes = saturated(nodes + *count);
      } else {
        names.push_back(part);
      }
    }
    if (nodes > 0) set("nodes", std::to_string(nodes));
    if (per_node > 0) set("ntasks", std::to_string(per_node * std::max<std::int64_t>(nodes, 1)));
    if (!names.empty()) set("nodelist", fmt::format("{}", fmt::join(names, ",")));
  }

  /// PBS Pro's "select=2:ncpus=8:mpiprocs=4:mem=4gb".
  void read_chunk(std::string_view text) {
    for (const std::string_view part : split(text, ":")) {
      const auto [key, value] = key_and_value(part);
      if (key == "select") set("nodes", value);
      if (key == "ncpus") set("mincpus", value);
      if (key == "mpiprocs") set("ntasks-per-node", value);
      if (key == "mem") set("mem", value);
    }
    ResourceRequest& request = options_.job.resources;
    if (request.min_nodes > 0 && request.tasks_per_node > 0 && request.min_cpus_per_node > request.tasks_per_node) {
      request.cpus_per_task = request.min_cpus_per_node / request.tasks_per_node;
    }
  }

  SbatchOptions& options_;
  const CommandContext& context_;
};

void read_bsub(const Words& words, SbatchOptions& options, const CommandContext& context) {
  for (auto& [spec, value] : translate(words, bsub_options)) {
    if (spec.letter == 'M' && to_number<std::int64_t>(*value)) *value += 'K';
    if (spec.letter == 'n') value->erase(0, value->find(',') + 1);
    if (spec.letter == 'm') std::ranges::replace(*value, ' ', ',');
    if (!spec.name.empty()) apply_sbatch_option(spec.name, value, options, context);
  }
}

}  // namespace

void check_batch_script(std::string_view script) {
  if (script.empty()) throw CommandError("Batch script is empty!");
  if (split(script, " \t\r\n").empty()) throw CommandError("Batch script contains only whitespace!");
  if (!script.starts_with("#!")) {
    throw CommandError(
        "This does not look like a batch script.  The first line must start with #! followed by the path to an "
        "interpreter.");
  }
  if (script.find('\0') != std::string_view::npos) {
    throw CommandError("The Slurm controller does not allow scripts that contain a NULL character '\\0'.");
  }
  if (script.find("\r\n") != std::string_view::npos) {
    throw CommandError(R"(Batch script contains DOS line breaks (\r\n) instead of expected UNIX line breaks (\n).)");
  }
}

void apply_sbatch_directives(std::string_view script, SbatchOptions& options, const CommandContext& context) {
  Words words;
  while (!script.empty()) {
    const std::string_view line = take_line(script);
    if (!trimmed(line).empty() && !trimmed(line).starts_with('#')) break;
    const std::string_view prefix = line.starts_with("#SLURM") ? "#SLURM" : "#SBATCH";
    if (!line.starts_with(prefix)) continue;
    const std::string_view directive = trimmed(line.substr(prefix.size()));
    if (is_one_of(directive.substr(0, directive.find_first_of(" \t")), "hetjob packjob")) {
      options.notes.emplace_back("heterogeneous jobs are not modelled: only the first component is submitted");
      break;
    }
    append_words(directive, words);
  }
  const Arguments arguments = parse_arguments(words, sbatch_option_specs(), Operands::EndOptions);
  for (const auto& [spec, value] : arguments.options) apply_sbatch_option(spec.name, value, options, context);
  if (!arguments.operands.empty()) {
    throw CommandError("Invalid directive found in batch script: " + arguments.operands.front());
  }
}

void apply_foreign_directives(std::string_view script, SbatchOptions& options, const CommandContext& context) {
  Words words = foreign_words(script, "#BSUB");
  if (words.empty()) return PbsReader(options, context).read(foreign_words(script, "#PBS"));
  std::ranges::replace(words, std::string("-cwd"), std::string("-c"));
  read_bsub(words, options, context);
}

}  // namespace twinrack
