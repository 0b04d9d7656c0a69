#include "model/study/files/study_reader.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/open_run.hpp"
#include "model/formats/scene_demand.hpp"
#include "model/formats/text_file.hpp"
#include "model/formats/yaml.hpp"
#include "model/study/files/price_reader.hpp"

namespace twinrack::study {
namespace {

namespace fs = std::filesystem;

constexpr int study_format = 1;
constexpr std::size_t most_variants = 100'000;

std::string too_many_variants() {
  return "a study may have at most " + counted(most_variants, "variant") + "; vary less";
}

/// "20%", or "20% a year". A bare 1.2 could be a factor or a rate.
std::optional<double> parse_rate(std::string_view text) {
  const std::size_t sign = text.find('%');
  if (sign == std::string_view::npos) return to_number<double>(text) == 0.0 ? std::optional(0.0) : std::nullopt;
  const std::string period = lowered(trimmed(text.substr(sign + 1)));
  if (!period.empty() && period != "a year" && period != "per year" && period != "/year") return std::nullopt;
  const std::optional<double> percent =
      to_number<double>(trimmed(text.substr(text.starts_with('+') ? 1 : 0, sign - (text.starts_with('+') ? 1 : 0))));
  return percent && *percent > -100 ? std::optional(*percent / 100) : std::nullopt;
}

/// On one line, whatever its shape.
std::string label_of(const Document& value) {
  std::vector<std::string> parts;
  parts.reserve(value.children.size());
  for (const Document& child : value.children)
    parts.push_back((value.kind == Document::Kind::Map ? child.key + ": " : "") + label_of(child));
  if (value.kind == Document::Kind::Map) return fmt::format("{{{}}}", fmt::join(parts, ", "));
  if (value.kind == Document::Kind::List) return fmt::format("[{}]", fmt::join(parts, ", "));
  return value.kind == Document::Kind::Null ? "none" : value.scalar;
}

std::vector<Document> values_in_range(const Field& range) {
  constexpr double largest = 1e15;
  range.allow_only({"from", "to", "step"});
  const double from = *range["from"].required().number(-largest, largest);
  const double to = *range["to"].required().number(from, largest);
  const double step = range["step"].number(1 / largest, largest).value_or(1);
  // So that 0.1 to 0.3 in steps of 0.1 reaches its end.
  const double steps = std::floor((to - from) / step + 1e-9);
  if (steps >= most_variants) range.fail(too_many_variants());
  std::vector<Document> values;
  for (int i = 0; i <= steps; ++i) values.push_back(Document::of(fmt::format("{:.12g}", from + i * step)));
  return values;
}

class StudyReader {
public:
  explicit StudyReader(fs::path file)
      : file_(std::move(file)),
        where_{Symbol(file_.string())},
        document_(parse_yaml(read_text_file(file_).text, where_.file)),
        root_(document_) {}

  Study read(SceneOptions options) {
    check_keys();
    study_.name = file_.stem();
    study_.title = root_["title"].text().value_or(study_.name);
    study_.where = where_;
    read_scene(std::move(options));
    read_method();
    read_axes();
    read_plan();
    return std::move(study_);
  }

private:
  void check_keys() const {
    if (!root_.is_map()) throw InputError(where_, "a study is a map of keys such as `scene` and `vary`");
    if (root_["format"].integer(1, 1'000'000) > study_format) {
      root_["format"].fail(
          fmt::format("this twinrack reads studies of format {} only; use a later twinrack", study_format));
    }
    std::vector<std::string_view> keys(study_keys.begin(), study_keys.end());
    std::ranges::copy(scene_key_names(), std::back_inserter(keys));
    root_.allow_only(keys);
  }

  /// A study names a scene, or is one.
  void read_scene(SceneOptions options) {
    const std::vector<Field> entries = root_.entries();
    const auto own = std::ranges::find_if(entries, [](const Field& entry) {
      return std::ranges::count(study_keys, lowered(entry.key())) == 0 && !is_one_of(entry.key(), "format title set");
    });
    const std::optional<std::string> named = root_["scene"].text();
    if (named && own != entries.end())
      own->fail("a study that names a `scene` changes it under `set`; move this there");
    if (own != entries.end()) {
      options.scene = file_;
    } else {
      const fs::path beside = fs::path(".") / file_.parent_path() / named.value_or("");
      options.scene = !named ? ""
                      : is_run_folder(beside)
                          ? beside
                          : find_file_or_bundled(Bundled::Scene, *named, file_.parent_path(), root_["scene"].where());
      const std::vector<std::string> settings = settings_in(root_["set"]);
      options.settings.insert(options.settings.begin(), settings.begin(), settings.end());
    }
    study_.scene = std::move(options);
  }

  void read_method() {
    Method& method = study_.method;
    method.replicas = root_["replicas"].integer(1, most_replicas).value_or(method.replicas);
    method.redraw = root_["redraw"].boolean().value_or(true);
    study_.timeout = root_["timeout"].duration().value_or(never);
    if (study_.timeout < Seconds{1e-3}) root_["timeout"].fail_expecting("longer, such as 10min");
    for (const Field& target : root_["targets"].items()) {
      method.targets.push_back(
          *target.required().parsed(parse_target,
                                    "like '95% of GPU jobs start within 4 h', '90% of jobs in partition cpu finish "
                                    "within 1 d' or 'mean wait under 30 min'"));
    }
  }

  /// A file beside the study is found from any working folder.
  std::string setting_of(const std::string& key, Document value) const {
    if (is_one_of(key, "platform baseline workload workload.log accounts")) {
      for (Document& name : value.kind == Document::Kind::List ? std::span(value.children) : std::span(&value, 1)) {
        std::error_code unreadable;
        const fs::path beside = file_.parent_path() / name.scalar;
        if (fs::is_regular_file(beside, unreadable)) name.scalar = beside;
      }
    }
    return fmt::format("{}={}", key, to_yaml_line(value));
  }

  std::vector<std::string> settings_in(const Field& map) const {
    std::vector<std::string> settings;
    for_each_setting(map, [&](const std::string& key, const Field& value) {
      settings.push_back(setting_of(key, value.document()));
    });
    return settings;
  }

  std::vector<Alternative> alternatives_in(const Field& map) const {
    std::vector<Alternative> alternatives;
    for (const Field& entry : map.entries()) alternatives.push_back({entry.key(), settings_in(entry)});
    return alternatives;
  }

  /// The varied value would replace the variant's, under the variant's name. Only `+` adds.
  void refuse_if_a_variant_sets(const std::string& key, const Field& varied) const {
    if (key.ends_with('+')) return;
    for (const Field& variant : root_["variants"].entries()) {
      for_each_setting(variant, [&](const std::string& own, const Field&) {
        if (equal_ignoring_case(own, key))
          varied.fail(fmt::format("the variant '{}' sets this too; keep it in one of the two places", variant.key()));
      });
    }
  }

  void read_varied(const Field& map, const std::string& prefix) {
    for (const Field& entry : map.entries()) {
      const std::string key = prefix + entry.key();
      if (entry.is_map() && !entry["from"] && !entry["to"]) {
        read_varied(entry, key + '.');
        continue;
      }
      const std::vector<Document> values = entry.is_map()    ? values_in_range(entry)
                                           : entry.is_list() ? entry.document().children
                                                             : std::vector{entry.document()};
      if (!entry || values.empty())
        entry.fail("give the values to try, such as [20, 24] or {from: 20, to: 30, step: 2}");
      if (std::ranges::any_of(study_.axes, [&](const Axis& axis) { return equal_ignoring_case(axis.key, key); })) {
        entry.fail("this is varied twice; give all its values in one list");
      }
      refuse_if_a_variant_sets(key, entry);
      multiply_variants(values.size(), entry);
      Axis& axis = study_.axes.emplace_back(Axis{key});
      for (const Document& value : values) axis.values.push_back({label_of(value), {setting_of(key, value)}});
    }
  }

  void multiply_variants(std::size_t by, const Field& cause) {
    variants_ *= by;
    if (variants_ > most_variants) cause.fail(too_many_variants());
  }

  void read_axes() {
    if (std::vector<Alternative> named = alternatives_in(root_["variants"]); !named.empty()) {
      multiply_variants(named.size(), root_["variants"]);
      study_.axes.push_back({"variant", std::move(named)});
    }
    read_varied(root_["vary"], "");
  }

  void read_plan() {
    study_.prices = read_prices(root_["prices"], file_.parent_path());
    if (const Field policies = root_["policies"]) {
      const bool is_none = (policies.is_list() && policies.items().empty()) ||
                           (policies.is_scalar() && is_one_of(*policies.text(), "none no"));
      study_.policies = is_none ? std::vector<Alternative>() : alternatives_in(policies);
    }
    study_.budget = read_money(root_["budget"]);
    study_.power_cap = root_["power_cap"].parsed(parse_power, "a power with its unit, such as 40kW");
    study_.growth_per_year = root_["growth"].parsed(parse_rate, "a rate for one year, such as 20%").value_or(0);
    study_.years = root_["years"].number(0, 100).value_or(study_.years);
    if (const double factor = std::pow(1 + study_.growth_per_year, study_.years); factor < 0.01 || factor > 100) {
      root_["growth"].fail(fmt::format("over {:g} years this is a factor of {:.3g}, but it should be from 0.01 to 100",
                                       study_.years, factor));
    }
    if (const auto jobs = root_["growth_of"].text()) study_.growth_key = "workload.growth_of." + *jobs;
    study_.tries = root_["tries"].integer(1, most_variants).value_or(study_.tries);
  }

  fs::path file_;
  Location where_;
  Document document_;
  Field root_;
  Study study_;
  std::size_t variants_ = 1;
};

}  // namespace

Study read_study(SceneOptions options) {
  StudyReader reader(find_file_or_bundled(Bundled::Study, options.scene));
  Study study = reader.read(std::move(options));
  study.method.generated = is_generated(study.scene);
  return study;
}

bool is_generated(const SceneOptions& scene) {
  const SceneSource source = read_scene_source(scene);
  return source["workload"] && !source["workload"]["log"] && !only_changes_listed_jobs(source);
}

}  // namespace twinrack::study
