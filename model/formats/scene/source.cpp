#include <algorithm>
#include <array>
#include <limits>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/open_run.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/scene_source.hpp"
#include "model/formats/text_file.hpp"
#include "model/formats/yaml.hpp"
#include "model/workload/generator.hpp"

namespace twinrack {
namespace {

namespace fs = std::filesystem;

constexpr int scene_format = 1;
constexpr auto scene_keys = std::to_array<std::string_view>(
    {"format", "title", "platform", "accounts", "workload", "jobs", "events", "policy", "seed", "start", "set",
     "baseline", "classes", "measurements", "shell", "failures", "lesson", "snapshot"});

fs::path find_scene(const std::string& name) {
  std::error_code unreadable;
  fs::path saved = fs::path(name) / run_file::scene;
  // `run NAME --out NAME` must not turn the bundled scene into its last run. "./NAME" is that run.
  if (fs::is_regular_file(saved, unreadable) && !find_bundled(Bundled::Scene, name)) return saved;
  if (const auto lesson = find_bundled(Bundled::Lesson, name); lesson && !fs::is_regular_file(name, unreadable))
    return *lesson;
  return find_file_or_bundled(Bundled::Scene, name);
}

Document read_scene_file(const fs::path& path, std::vector<std::string>& notes) {
  const Location whole_file{Symbol(path.string())};
  const auto refuse_as = [&](std::string_view what, std::string_view option) {
    throw InputError(whole_file, fmt::format("this is {}, not a scene; give it with {}", what, option));
  };
  const fs::path extension = (path.extension() == ".gz" ? path.stem() : path).extension();
  if (is_one_of(extension.string(), ".swf .sacct .csv .psv .tsv")) refuse_as("a job log", "--workload");
  const TextFile file = read_text_file(path);
  if (!is_one_of(extension.string(), ".yaml .yml") && is_slurm_description(file.text)) {
    refuse_as("a platform", "--platform");
  }
  Document root = parse_yaml(file.text, whole_file.file);
  note_if_cut_short(file, notes);
  if (root.kind == Document::Kind::Null) return Document::map(whole_file);
  if (root.kind != Document::Kind::Map) {
    throw InputError(whole_file,
                     "a scene is a map of keys such as platform, workload and jobs. If this is a job log, "
                     "give it with --workload");
  }
  if (root.find("nodes") != nullptr && root.find("platform") == nullptr) refuse_as("a platform", "--platform");
  if (is_study(root)) {
    if (root.find("scene") != nullptr)
      throw InputError(whole_file, "this is a study of another scene; give it to `twinrack sweep` or `twinrack plan`");
    for (const std::string_view key : study_keys) root.erase(key);
  }
  return root;
}

void check_keys(const Document& root) {
  // A later format may have other keys, so it is the first thing to say.
  const Field format = Field(root)["format"];
  if (format.integer(1, std::numeric_limits<int>::max()) > scene_format) {
    format.fail(fmt::format("this twinrack reads scenes of format {} only; use a later twinrack", scene_format));
  }
  Field(root).allow_only(scene_keys);
}

/// "workload: LOG" is short for "workload: {log: LOG}", and only the long form can take more keys.
void spell_out_workload(Document& root) {
  Document* const workload = root.find("workload");
  if (workload == nullptr || workload->kind != Document::Kind::Scalar) return;
  Document spelt_out = Document::map(workload->where);
  spelt_out.add("log", *workload);
  root.set("workload", std::move(spelt_out));
}

bool is_scene_key(std::string_view path) {
  const std::string first = lowered(path.substr(0, path.find('.')));
  return std::ranges::count(scene_keys, first) > 0 && !lowered(path).starts_with("platform.");
}

/// A written mix leaves out the classes that it does not name, but a change to one weight keeps the others.
void spell_out_mix(Document& root) {
  if (Field(root)["workload"]["mix"]) return;
  Document& mix = root.section("workload").section("mix");
  for (std::size_t kind = 0; kind < job_class_names.size(); ++kind) {
    mix.add(job_class_names[kind], Document::of(fmt::to_string(GeneratorSettings{}.mix[kind])));
  }
}

/// A list may be missing, or be written as its only item.
void append(Document& root, std::string_view name, Document item) {
  Document* list = root.find(name);
  if (list == nullptr || list->kind != Document::Kind::List) {
    Document made = Document::list(item.where);
    if (list != nullptr && list->kind != Document::Kind::Null) made.children.push_back(*list);
    list = &root.set(name, std::move(made));
  }
  list->children.push_back(std::move(item));
}

void set_scene_value(SceneSource& source, std::string_view key, Document value) {
  const std::string list = lowered(key.substr(0, key.find('.')));
  const bool is_in_list = list.size() < key.size() && is_one_of(list, "jobs events measurements");
  if (is_in_list && key.substr(list.size()) == ".+") return append(source.root, list, std::move(value));
  if (is_in_list && !source[list]) {
    throw InputError(
        value.where,
        fmt::format("the scene lists no `{}`, so there is none to change{}", list,
                    list == "jobs" ? "; those of a log or of the generator cannot be set one by one" : ""));
  }
  if (lowered(key).starts_with("workload.mix.")) spell_out_mix(source.root);
  set_at_path(source.root, key, std::move(value));
  spell_out_workload(source.root);
}

void add_platform_setting(SceneSource& source, std::string_view key, std::string_view value, Location where) {
  constexpr std::string_view prefix = "platform.";
  if (lowered(key).starts_with(prefix)) key.remove_prefix(prefix.size());
  source.platform_settings.push_back({std::string(key), std::string(value), where});
}

void apply_set_map(SceneSource& source, const Field& map) {
  for_each_setting(map, [&](const std::string& key, const Field& entry) {
    if (is_scene_key(key)) {
      set_scene_value(source, key, entry.document());
    } else {
      add_platform_setting(source, key, trimmed(to_yaml(entry.document())), entry.where());
    }
  });
}

Document list_of(const std::vector<std::string>& texts, Location where) {
  Document list = Document::list(where);
  for (const std::string& text : texts) list.children.push_back(Document::of(text, where));
  return list;
}

void apply_options(SceneSource& source, const SceneOptions& options) {
  const auto replace = [&](std::string_view key, std::string_view text) {
    if (!text.empty()) set_scene_value(source, key, Document::of(text, {Symbol(fmt::format("--{}", key))}));
  };
  replace("platform", options.platform);
  replace("workload", options.workload);
  if (options.policy) replace("policy", to_string(*options.policy));
  if (options.seed) replace("seed", std::to_string(*options.seed));
  if (!options.accounts.empty()) source.root.set("accounts", list_of(options.accounts, {Symbol("--accounts")}));
  if (!options.columns.empty()) {
    set_scene_value(source, "workload.columns", list_of(options.columns, {Symbol("--columns")}));
  }
  for (const std::string_view setting : options.settings) apply_setting(source, setting);
}

}  // namespace

void apply_setting(SceneSource& source, std::string_view setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos) {
    throw InputError({Symbol(fmt::format("--set {}", setting))}, "write KEY=VALUE, such as nodes.n.count=24");
  }
  const std::string_view key = trimmed(setting.substr(0, equals));
  const std::string_view value = setting.substr(equals + 1);
  if (is_scene_key(key)) {
    set_scene_value(source, key, parse_option_value(key, value));
  } else {
    add_platform_setting(source, key, value, {});
  }
}

bool is_study(const Document& root) {
  return root.find("vary") != nullptr || root.find("variants") != nullptr || root.find("targets") != nullptr;
}

std::span<const std::string_view> scene_key_names() { return scene_keys; }

void for_each_setting(const Field& map, const std::function<void(const std::string&, const Field&)>& visit,
                      const std::string& prefix) {
  for (const Field& entry : map.entries()) {
    const std::string key = prefix + entry.key();
    const bool is_short = prefix.empty() && key.find('.') == std::string::npos;
    if (entry.is_map() && (is_short || !prefix.empty())) {
      for_each_setting(entry, visit, key + '.');
    } else {
      visit(key, entry);
    }
  }
}

fs::path SceneSource::folder_of(const Field& field) const {
  return field.where().file.str() == file.string() ? file.parent_path() : fs::path();
}

fs::path SceneSource::existing_file(const Field& field) const {
  fs::path path = folder_of(field) / *field.required().text();
  std::error_code unreadable;
  if (!fs::exists(path, unreadable)) {
    const bool is_in_scene = !file.empty() && field.where().file.str() == file.string();
    throw InputError(field.where(), fmt::format("no such file: {}{}", path.string(),
                                                is_in_scene ? "; a path is relative to the scene's folder" : ""));
  }
  return path;
}

SceneSource read_scene_source(const SceneOptions& options) {
  SceneSource source;
  const bool is_default = options.scene.empty() && options.workload.empty();
  if (is_default) source.file = find_bundled(Bundled::Scene, default_scene).value_or("");
  if (source.file.empty() && (is_default || !options.scene.empty())) {
    source.file = find_scene(is_default ? std::string(default_scene) : options.scene);
  }
  if (!source.file.empty()) source.root = read_scene_file(source.file, source.notes);
  check_keys(source.root);
  // Its title names its own platform.
  if (is_default && !options.platform.empty()) source.root.erase("title");
  spell_out_workload(source.root);

  if (const Document* const entry = source.root.find("set")) {
    const Document settings = *entry;
    source.root.erase("set");
    apply_set_map(source, Field(settings, "set"));
  }
  apply_options(source, options);
  if (const Field nested = source["set"]) nested.fail("a setting cannot change `set`; name the value itself");
  check_keys(source.root);
  source.root.set("format", Document::of(std::to_string(scene_format)));
  return source;
}

std::string add_input(Scene& scene, const fs::path& source) {
  int namesakes = 0;
  for (const SceneInput& input : scene.inputs) {
    if (input.source == source) return input.name;
    if (input.source.filename() == source.filename()) ++namesakes;
  }
  const fs::path folder = namesakes == 0 ? "inputs" : fmt::format("inputs/{}", namesakes + 1);
  return scene.inputs.emplace_back(SceneInput{(folder / source.filename()).string(), source}).name;
}

}  // namespace twinrack
