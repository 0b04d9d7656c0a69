#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QImageReader>
#include <QSaveFile>
#include <QScreen>
#include <cstdlib>
#include <optional>

#include <fmt/core.h>

#include "app/gui/main_window.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

enum ExitStatus { Done = 0, Failed = 1, BadInput = 2 };

constexpr const char* usage = R"(Watch a Slurm cluster at work.

Usage: twinrack-gui [SCENE|RUN] [OPTIONS]

  SCENE|RUN              A scene file, a bundled name or a run folder; by default a week on Phoebe
  --view cluster|charts  What to show first
  --at TIME              Open paused at a time, such as 2d, 36h or 2027-01-05T14:30
  --screenshot FILE.png  Save a picture of the window and exit; needs no display
  --size WxH             The size of the window, such as 1920x1080
  --theme light|dark

As for `twinrack run`:
  --platform P  --workload LOG  --columns A,B,...  --accounts FILE  --policy NAME  --set KEY=VALUE  --seed N
)";

constexpr std::array<std::string_view, 5> window_options{"view", "at", "screenshot", "size", "theme"};
constexpr std::array<std::string_view, 7> scene_options{"platform", "workload", "columns", "accounts",
                                                        "policy",   "set",      "seed"};
constexpr QSize usual_size(1366, 768);
constexpr QSize largest_window(7680, 4320);
constexpr const char* signature_key = "Software";
constexpr const char* signature = "twinrack";

struct Options {
  RunRequest request;
  View view = View::Cluster;
  std::string at;
  QString screenshot;
  std::optional<QSize> size;
  bool dark = false;
};

void print_error(std::string_view message) { fmt::print(stderr, "error: {}\n", message); }

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw InputError({}, fmt::format(message, std::forward<Arguments>(arguments)...));
}

View parse_view(const std::string& name) {
  if (name == "timeline") refuse("there is no timeline view yet; choose cluster or charts");
  if (name != "cluster" && name != "charts") refuse("there is no view '{}'; choose cluster or charts", name);
  return name == "cluster" ? View::Cluster : View::Charts;
}

bool parse_dark(const std::string& name) {
  if (name != "light" && name != "dark") refuse("there is no theme '{}'; choose light or dark", name);
  return name == "dark";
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

Seconds parse_moment(const std::string& text, const Calendar& calendar) {
  if (const auto duration = parse_duration(text)) return *duration;
  if (const auto date = parse_iso_date(text)) return {static_cast<double>(*date - calendar.epoch)};
  refuse("--at is '{}', but it should be a time with its unit, such as 2d or 90min, or a date such as 2027-01-05T14:30",
         text);
}

void check_screenshot_file(const QString& path) {
  const QFileInfo file(path);
  const std::string name = path.toStdString();
  if (file.suffix().toLower() != "png") refuse("--screenshot is '{}', but the name should end in .png", name);
  if (!QFileInfo(file.path()).isDir()) refuse("{}: there is no such folder to save it in", name);
  if (file.exists() && (!file.isFile() || (file.size() > 0 && QImageReader(path).text(signature_key) != signature))) {
    refuse("{}: this is not an earlier screenshot, so it is not overwritten; choose another name", name);
  }
}

/// Nothing if the help or the version was asked for, and printed.
std::optional<Options> parse_options(const QStringList& arguments) {
  QCommandLineParser parser;
  std::vector<std::string_view> known(window_options.begin(), window_options.end());
  known.insert(known.end(), scene_options.begin(), scene_options.end());
  for (const std::string_view name : known) parser.addOption({QString::fromStdString(std::string(name)), {}, "VALUE"});
  parser.addOptions({QCommandLineOption(QStringList{"h", "help"}), QCommandLineOption("version")});
  if (!parser.parse(arguments)) {
    if (parser.unknownOptionNames().empty()) refuse("{} See `twinrack-gui --help`.", parser.errorText().toStdString());
    const std::string unknown = parser.unknownOptionNames().front().toStdString();
    refuse("there is no option '{}'; {}", unknown, suggestion(unknown, known));
  }
  if (parser.isSet("help") || parser.isSet("version")) {
    fmt::print("{}", parser.isSet("help") ? usage : "twinrack-gui " TWINRACK_VERSION "\n");
    return std::nullopt;
  }
  const QStringList scenes = parser.positionalArguments();
  if (scenes.size() > 1) refuse("give one scene or run, not {}", scenes.size());
  if (scenes.contains("")) refuse("the scene's name is empty");

  Options options{.request = {scenes.value(0)}, .screenshot = parser.value("screenshot")};
  for (const std::string_view option : scene_options) {
    const QString name = QString::fromStdString(std::string(option));
    for (const QString& value : parser.values(name)) {
      if (value.isEmpty()) refuse("--{} is empty", option);
      options.request.options << "--" + name + "=" + value;
    }
  }
  const auto word = [&](const char* name) { return lowered(parser.value(name).toStdString()); };
  if (parser.isSet("view")) options.view = parse_view(word("view"));
  if (parser.isSet("theme")) options.dark = parse_dark(word("theme"));
  if (parser.isSet("size")) options.size = parse_size(word("size"));
  if (parser.isSet("at")) parse_moment(options.at = parser.value("at").toStdString(), {});
  if (parser.isSet("screenshot")) check_screenshot_file(options.screenshot);
  return options;
}

/// Qt aborts if it cannot reach a display, and offers no way to ask beforehand.
void explain_missing_display(QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*message*/) {
  if (type != QtFatalMsg) return;
  print_error(
      "cannot open a window: there is no display, or Qt cannot use it. Log in with `ssh -X`, save a picture with "
      "--screenshot FILE.png, or use `twinrack run`");
  std::_Exit(BadInput);
}

void pause_at(ViewState& state, const std::string& text) {
  const Calendar& calendar = state.playback()->run().calendar;
  const Seconds moment = parse_moment(text, calendar);
  state.set_playing(false);
  state.seek(moment);
  if (state.now() == moment) return;
  fmt::print(stderr, "note: {} is outside the run, so its {} is shown: {}\n", text,
             moment < state.now() ? "start" : "end", calendar.format(state.now()));
}

ExitStatus save_screenshot(MainWindow& window, const QString& path) {
  window.state().set_playing(false);
  // Lets the layouts settle.
  QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
  QImage image = window.grab().toImage().convertToFormat(QImage::Format_RGB32);
  image.setText(signature_key, signature);
  QSaveFile file(path);
  if (file.open(QIODevice::WriteOnly) && image.save(&file, "png") && file.commit()) return Done;
  print_error(fmt::format("{}: cannot be written: {}", path.toStdString(), file.errorString().toStdString()));
  return Failed;
}

int show_window(const Options& options, char** argv) {
  const bool for_screenshot = !options.screenshot.isEmpty();
  if (for_screenshot) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
  }
  int argument_count = 1;
  const QtMessageHandler usual_handler = qInstallMessageHandler(explain_missing_display);
  const QApplication application(argument_count, argv);
  qInstallMessageHandler(usual_handler);
  QApplication::setStyle("Fusion");

  MainWindow window(QApplication::applicationDirPath() + "/twinrack");
  const QSize most_of_screen = window.screen()->availableSize() * 0.9;
  window.resize(options.size.value_or(for_screenshot ? usual_size : most_of_screen.boundedTo(usual_size * 1.5)));
  window.set_dark(options.dark);
  window.show_view(options.view);
  ExitStatus status = Done;
  QObject::connect(&window, &MainWindow::failed, [&](const QString& message, bool bad_input) {
    print_error(message.toStdString());
    status = bad_input ? BadInput : Failed;
    if (for_screenshot) QApplication::exit();
  });
  bool is_first_run = true;
  QObject::connect(&window, &MainWindow::opened, [&] {
    status = Done;
    if (std::exchange(is_first_run, false) && !options.at.empty()) pause_at(window.state(), options.at);
    if (!for_screenshot) return;
    status = save_screenshot(window, options.screenshot);
    QApplication::exit();
  });
  window.open(options.request);
  window.show();
  QApplication::exec();
  return status;
}

}  // namespace
}  // namespace twinrack::gui

int main(int argc, char** argv) {
  using namespace twinrack::gui;
  try {
    const std::optional<Options> options = parse_options(QStringList(argv, argv + argc));
    return options ? show_window(*options, argv) : Done;
  } catch (const twinrack::InputError& error) {
    print_error(error.what());
    return BadInput;
  } catch (const std::exception& error) {
    print_error(error.what());
    return Failed;
  }
}
