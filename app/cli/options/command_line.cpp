#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/options/options.hpp"
#include "app/cli/terminal.hpp"
#include "model/base/text.hpp"

namespace twinrack::cli {
namespace {

void require_known_command(const CLI::App& app, std::string_view word) {
  std::vector<std::string_view> listed;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_name() == word) return;
    if (!command->get_group().empty()) listed.emplace_back(command->get_name());
  }
  throw InputError({}, fmt::format("there is no command '{}'; {}", word, suggestion(word, listed)));
}

std::string usage_fault(const CLI::App& app, const CLI::ParseError& error) {
  if (app.get_subcommands().empty()) return fmt::format("{}\nSee `twinrack --help`.", error.what());
  const CLI::App& command = *app.get_subcommands().front();
  std::string fault = error.what();
  if (const std::vector<std::string> extras = command.remaining(); !extras.empty() && extras[0].starts_with("--")) {
    std::vector<std::string> names;
    for (const CLI::Option* option : command.get_options()) {
      if (option->nonpositional()) names.push_back(option->get_name());
    }
    const std::string word = extras[0].substr(0, extras[0].find('='));
    fault = fmt::format("there is no option {}; {}", word,
                        suggestion(word, std::vector<std::string_view>(names.begin(), names.end())));
  }
  return fmt::format("{}\nSee `twinrack {} --help`.", fault, command.get_name());
}

}  // namespace

void run_command_line(int argc, const char* const* argv) {
  CLI::App app("twinrack is a digital twin of a Slurm cluster.", "twinrack");
  app.set_version_flag("--version", "twinrack " TWINRACK_VERSION);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.group("Commands")->require_subcommand(0, 1);
  add_run_commands(app);
  add_study_commands(app);
  add_hardware_commands(app);
  add_interactive_commands(app);
  app.footer("Start with `twinrack run` or `twinrack gui`. `twinrack COMMAND --help` gives a command's options.");

  if (argc > 1 && argv[1][0] != '-') require_known_command(app, argv[1]);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw InputError({}, fmt::format("give a command\n\n{}", trimmed(app.help())));
  } catch (const CLI::CallForVersion& version) {
    print_result(fmt::format("{}\n", version.what()));
  } catch (const CLI::CallForHelp&) {
    print_result(app.help());
  } catch (const CLI::ParseError& error) {
    throw InputError({}, usage_fault(app, error));
  }
}

}  // namespace twinrack::cli
