#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include "model/formats/scene_file.hpp"

/// The commands' options and help. Only this folder includes CLI11, which is slow to compile.
namespace twinrack::cli {

void add_run_commands(CLI::App& app);
void add_study_commands(CLI::App& app);
void add_hardware_commands(CLI::App& app);
void add_interactive_commands(CLI::App& app);

/// A command with the options that it fills in, which live as long as it does.
template <class Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& app, const char* name, const char* purpose,
                                           void (*carry_out)(const Options&)) {
  const auto options = std::make_shared<Options>();
  return {*app.add_subcommand(name, purpose)->callback([options, carry_out] { carry_out(*options); }), *options};
}

/// An option that takes one word each time it is given. `placeholder` stands for that word in the help.
template <class Value>
CLI::Option* add_text(CLI::App& command, const char* name, Value& value, const char* purpose, const char* placeholder) {
  // An empty word, as from a shell variable that is not set, would quietly mean the default.
  return command.add_option(name, value, purpose)
      ->option_text(placeholder)
      ->allow_extra_args(false)
      ->check([](const std::string& word) { return word.empty() ? "it is empty" : ""; });
}

void add_columns(CLI::App& command, std::vector<std::string>& columns);
void add_json(CLI::App& command, bool& json);
void add_scene_options(CLI::App& command, SceneOptions& scene, const char* operand = "SCENE",
                       const char* purpose = "A scene file, a run folder or a bundled name");

}  // namespace twinrack::cli
