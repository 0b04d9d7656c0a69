#include <fmt/format.h>

#include "model/formats/own_file.hpp"
#include "model/formats/scene_output.hpp"
#include "model/formats/scene_source.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack {
namespace {

constexpr std::string_view saved_scene_mark = "# Saved by twinrack, which may replace this file.";

void point_at_sources(Document& part, const std::vector<SceneInput>& inputs, const std::filesystem::path& folder) {
  for (Document& child : part.children) point_at_sources(child, inputs, folder);
  if (!part.scalar.starts_with("inputs/")) return;
  const auto input = std::ranges::find(inputs, part.scalar, &SceneInput::name);
  if (input != inputs.end()) part.scalar = std::filesystem::proximate(input->source, folder).string();
}

}  // namespace

std::string appending(std::string_view list, const Document& item) {
  return fmt::format("{}.+={}", list, to_yaml_line(item));
}

std::string scene_time(Seconds at) { return fmt::format("{}s", at.value); }

std::string event_setting(Seconds at, std::string_view command) {
  Document event = Document::map();
  event.add("at", Document::of(scene_time(at)));
  event.add("do", Document::of(command));
  return appending("events", event);
}

std::vector<std::string> arguments_of(const SceneOptions& options) {
  std::vector<std::string> arguments;
  const auto add = [&](const char* option, std::string_view value) {
    if (value.starts_with('-')) arguments.push_back(fmt::format("{}={}", option, value));
    if (!value.empty() && !value.starts_with('-')) arguments.insert(arguments.end(), {option, std::string(value)});
  };
  if (!options.scene.empty()) arguments.push_back((options.scene.starts_with('-') ? "./" : "") + options.scene);
  add("--platform", options.platform);
  add("--workload", options.workload);
  add("--columns", fmt::to_string(fmt::join(options.columns, ",")));
  for (const std::string& file : options.accounts) add("--accounts", file);
  if (options.policy) add("--policy", to_string(*options.policy));
  if (options.seed) add("--seed", std::to_string(*options.seed));
  for (const std::string& setting : options.settings) add("--set", setting);
  return arguments;
}

void check_scene_output(const std::filesystem::path& file) { check_own_file(file, saved_scene_mark); }

void save_scene(const SceneOptions& options, const std::filesystem::path& file) {
  check_scene_output(file);
  const Scene scene = load_scene(options);
  Document root = parse_yaml(scene.resolved_yaml, Symbol(file.string()));
  if (const SceneSource source = read_scene_source(options); source["measurements"])
    root.set("measurements", source["measurements"].document());
  point_at_sources(root, scene.inputs, absolute(file).parent_path());
  write_own_file(file, fmt::format("{}\n{}", saved_scene_mark, to_yaml(root)), saved_scene_mark);
}

}  // namespace twinrack
