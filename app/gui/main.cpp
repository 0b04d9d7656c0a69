#include <QApplication>
#include <QIcon>
#include <QScreen>
#include <QSettings>
#include <cstdlib>

#include <fmt/core.h>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/png_file.hpp"
#include "app/gui/core/widgets.hpp"
#include "app/gui/window/launch_options.hpp"
#include "app/gui/window/main_window.hpp"
#include "model/analysis/explanation.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

enum ExitStatus { Done = 0, Failed = 1, BadInput = 2 };

constexpr QSize usual_size(1366, 768);

ExitStatus report(const Failure& failure) {
  fmt::print(stderr, "error: {}\n", failure.message.toStdString());
  return failure.bad_input ? BadInput : Failed;
}

/// Qt aborts if it cannot reach a display, and offers no way to ask beforehand.
void explain_missing_display(QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*message*/) {
  if (type != QtFatalMsg) return;
  std::_Exit(
      report({"cannot open a window: there is no display, or Qt cannot use it. Log in with `ssh -X`, save a "
              "picture with --screenshot FILE.png, or use `twinrack run`",
              true}));
}

void arrange(MainWindow& window, const LaunchOptions& options) {
  if (options.size) window.resize(*options.size);
  Look look = window.state().theme().look;
  look.dark = options.dark.value_or(look.dark);
  look.projector |= options.projector;
  window.set_look(look);
  Workspace& workspace = window.workspace();
  for (const auto& [kind, name, is_panel] :
       {std::tuple("view", to_qt(options.view), false), {"panel", to_qt(options.panel), true}}) {
    const QStringList known = workspace.names(is_panel) + (is_panel ? QStringList{"none"} : QStringList());
    if (!name.isEmpty() && !known.contains(name))
      throw InputError({}, fmt::format("there is no {} '{}'; choose one of {}", kind, name.toStdString(),
                                       known.join(", ").toStdString()));
  }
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

/// A plain number shows in the form's field of that key, if it has one.
std::vector<Supposition> suppositions_of(const std::vector<std::string>& settings) {
  std::vector<Supposition> what_if;
  for (const std::string& setting : settings) {
    const std::string key = setting.substr(0, setting.find('='));
    const std::string value = setting.substr(std::min(setting.size(), key.size() + 1));
    what_if.push_back({to_number<double>(value) ? key : "", value, setting, {setting}});
  }
  return what_if;
}

/// Once the first run, with any what-if, is there.
void present(MainWindow& window, const LaunchOptions& options) {
  ViewState& state = window.state();
  Workspace& workspace = window.workspace();
  if (!options.at.empty()) pause_at(state, options.at);
  if (!options.select.empty()) {
    const Run& run = state.run()->run();
    const std::optional<NodeId> node = run.cluster.find_node(options.select);
    node ? state.select_node(*node) : state.select_job(find_attempts(run, options.select).front());
  }
  workspace.show_part(to_qt(options.view));
  for (const QString& panel : options.panel == "none" ? workspace.names(true) : QStringList())
    workspace.show_part(panel, false);
  workspace.show_part(to_qt(options.panel));
  if (options.screenshot.isEmpty()) return;
  settle(window);
  write_png(window.grab().toImage().convertToFormat(QImage::Format_RGB32), options.screenshot);
}

[[noreturn]] void show_window(const LaunchOptions& options, char** argv) {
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
  QApplication::setDesktopFileName("twinrack");
  QApplication::setWindowIcon(QIcon(":/twinrack.svg"));

  auto window = std::make_unique<MainWindow>(QApplication::applicationDirPath() + "/twinrack");
  Session& session = window->session();
  session.open(options.scene);
  // A screenshot looks the same for everybody, and changes nobody's settings.
  std::optional<QSettings> settings;
  window->resize(for_screenshot ? usual_size : (window->screen()->availableSize() * 0.9).boundedTo(usual_size * 1.5));
  if (!for_screenshot) window->restore(settings.emplace("twinrack", "window"));
  arrange(*window, options);

  ExitStatus status = Done;
  const auto finish = [&](const std::optional<Failure>& failure) {
    status = failure ? report(*failure) : Done;
    if (for_screenshot) QApplication::exit();
  };
  const auto present_once = [&] { finish(failure_of([&] { present(*window, options); })); };
  const auto once_later = static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection);
  QObject::connect(&session, &Session::failed, window.get(), [&](const Failure& failure) { finish(failure); });
  QObject::connect(&session, &Session::opened, window.get(), [&] { status = Done; });
  QObject::connect(
      &session, &Session::opened, window.get(),
      [&] {
        if (for_screenshot) {
          session.state().set_playing(false);
          session.state().seek_start();
        }
        if (options.what_if.empty()) return present_once();
        QObject::connect(&session, &Session::recomputed, window.get(), present_once, once_later);
        session.suppose("What if", suppositions_of(options.what_if));
      },
      once_later);
  window->show();
  QApplication::exec();
  if (settings) window->store(*settings);
  settings.reset();
  window.reset();
  // Work that is still under way on other threads is of no more use.
  std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace
}  // namespace twinrack::gui

int main(int argc, char** argv) {
  using namespace twinrack::gui;
  const std::optional<Failure> failure = failure_of([&] {
    const LaunchOptions options = parse_launch_options(QStringList(argv, argv + argc));
    if (options.answer.empty()) show_window(options, argv);
    fmt::print("{}", options.answer);
  });
  return failure ? report(*failure) : Done;
}
