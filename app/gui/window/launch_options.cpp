#include "app/gui/window/launch_options.hpp"

#include <QCommandLineParser>
#include <QFileInfo>
#include <algorithm>

#include <fmt/core.h>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/png_file.hpp"
#include "app/gui/window/documents.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/option_values.hpp"

namespace twinrack::gui {
namespace {

constexpr const char* usage = R"(See a Slurm cluster at work, and change it.

Usage: twinrack-gui [SCENE|RUN] [OPTIONS]

  SCENE|RUN              A scene file, a bundled name, a run folder, a log or a slurm.conf; by default a week on Phoebe
  --view NAME            What to show first: cluster, timeline, charts, jobs, hardware, compare...
  --panel NAME           The panel beside or below it: inspector, what-if... or none
  --at TIME              Open paused at a time, such as 2d, 36h or 2027-01-05T14:30
  --select JOB|NODE      Show a job, by its id or name, or a node in the inspector
  --what-if KEY=VALUE    As --set, but beside the scene without it
  --screenshot FILE.png  Save a picture of the window and exit; needs no display
  --size WxH             The size of the window, such as 1920x1080
  --theme light|dark
  --projector            Larger text and stronger contrast

As for `twinrack run`:
  --platform P  --workload LOG  --columns A,B,...  --accounts FILE  --policy NAME  --set KEY=VALUE  --seed N
)";

constexpr auto value_options =
    std::to_array<std::string_view>({"view", "panel", "at", "select", "what-if", "screenshot", "size", "theme",
                                     "platform", "workload", "columns", "accounts", "policy", "set", "seed"});
constexpr QSize largest_window(7680, 4320);

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw InputError({}, fmt::format(message, std::forward<Arguments>(arguments)...));
}

QSize parse_size(const std::string& text) {
  const std::vector<std::string_view> sides = split(text, "x");
  const auto side = [&](int i) { return sides.size() == 2 ? to_number<int>(sides[i]).value_or(0) : 0; };
  const QSize size(side(0), side(1));
  if (size.expandedTo(smallest_window).boundedTo(largest_window) != size) {
    refuse("--size is '{}', but it should be from {}x{} to {}x{}", text, smallest_window.width(),
           smallest_window.height(), largest_window.width(), largest_window.height());
  }
  return size;
}

std::vector<std::string> values_of(const QCommandLineParser& parser, const char* name) {
  std::vector<std::string> values;
  for (const QString& value : parser.values(name)) values.push_back(value.toStdString());
  return values;
}

SceneOptions scene_in(const QCommandLineParser& parser) {
  const QStringList scenes = parser.positionalArguments();
  if (scenes.size() > 1) refuse("give one scene or run, not {}", scenes.size());
  if (scenes.contains("")) refuse("the scene's name is empty");
  SceneOptions scene{.scene = scenes.value(0).toStdString()};
  if (const QFileInfo file(scenes.value(0)); file.isFile()) scene = understand_files(scenes, {}).scene.value_or(scene);
  if (parser.isSet("platform")) scene.platform = parser.value("platform").toStdString();
  if (parser.isSet("workload")) scene.workload = parser.value("workload").toStdString();
  if (parser.isSet("accounts")) scene.accounts = values_of(parser, "accounts");
  scene.columns = values_of(parser, "columns");
  scene.settings = values_of(parser, "set");
  if (parser.isSet("policy")) scene.policy = parse_policy(parser.value("policy").toStdString());
  if (parser.isSet("seed")) scene.seed = parse_seed(parser.value("seed").toStdString());
  return scene;
}

}  // namespace

Seconds parse_moment(const std::string& text, const Calendar& calendar) {
  if (const auto duration = parse_duration(text)) return *duration;
  if (const auto date = parse_iso_date(text)) return {static_cast<double>(*date - calendar.epoch)};
  refuse("--at is '{}', but it should be a time with its unit, such as 2d or 90min, or a date such as 2027-01-05T14:30",
         text);
}

LaunchOptions parse_launch_options(const QStringList& arguments) {
  QCommandLineParser parser;
  for (const std::string_view name : value_options) parser.addOption({to_qt(name), {}, "VALUE"});
  parser.addOptions(
      {QCommandLineOption(QStringList{"h", "help"}), QCommandLineOption("version"), QCommandLineOption("projector")});
  if (!parser.parse(arguments)) {
    if (parser.unknownOptionNames().empty()) refuse("{} See `twinrack-gui --help`.", parser.errorText().toStdString());
    const std::string unknown = parser.unknownOptionNames().front().toStdString();
    refuse("there is no option '{}'; {}", unknown, suggestion(unknown, value_options));
  }
  if (parser.isSet("help")) return {.answer = usage};
  if (parser.isSet("version")) return {.answer = "twinrack-gui " TWINRACK_VERSION "\n"};
  for (const std::string_view name : value_options) {
    if (parser.values(to_qt(name)).contains("")) refuse("--{} is empty", name);
  }

  const auto word = [&](const char* name) { return lowered(parser.value(name).toStdString()); };
  LaunchOptions options{.scene = scene_in(parser),
                        .view = word("view"),
                        .panel = word("panel"),
                        .at = parser.value("at").toStdString(),
                        .select = parser.value("select").toStdString(),
                        .what_if = values_of(parser, "what-if"),
                        .screenshot = parser.value("screenshot"),
                        .projector = parser.isSet("projector")};
  if (options.view == "compare" && options.what_if.empty())
    refuse("there is nothing to compare without --what-if KEY=VALUE");
  if (parser.isSet("theme")) {
    if (!is_one_of(word("theme"), "light dark")) refuse("there is no theme '{}'; choose light or dark", word("theme"));
    options.dark = word("theme") == "dark";
  }
  if (parser.isSet("size")) options.size = parse_size(word("size"));
  if (parser.isSet("at")) parse_moment(options.at, {});
  if (parser.isSet("screenshot")) {
    if (QFileInfo(options.screenshot).suffix().toLower() != "png")
      refuse("--screenshot is '{}', but the name should end in .png", options.screenshot.toStdString());
    check_own_file(options.screenshot.toStdString(), png_mark);
  }
  return options;
}

}  // namespace twinrack::gui
