// `module` and `ml`, in Lmod's words. As there, what is loaded is kept in a variable, so that a job inherits it.
#include <algorithm>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/scripts/interpreter.hpp"

namespace twinrack {
namespace {

constexpr const char* loaded_variable = "LOADEDMODULES";
constexpr std::string_view module_verbs =
    "load add unload rm del purge reset restore swap switch list avail av spider show whatis help";

}  // namespace

std::vector<std::string> Interpreter::loaded_modules() const {
  const std::string list = value_of(loaded_variable);
  const std::vector<std::string_view> names = split(list, ":");
  return {names.begin(), names.end()};
}

void Interpreter::unload_module(std::string_view name) {
  std::vector<std::string> loaded = loaded_modules();
  std::erase_if(loaded, [&](const std::string& module) { return names_module(name, module); });
  variables_[loaded_variable] = {fmt::to_string(fmt::join(loaded, ":")), !loaded.empty()};
}

int Interpreter::load_module(std::string_view name, int depth) {
  const Module* const module = setup_->find_module(name);
  if (module == nullptr) {
    complain(fmt::format("Lmod has detected the following error: The following module(s) are unknown: \"{}\"", name));
    std::vector<std::string_view> known;
    for (const Module& other : setup_->modules) known.push_back(other.name);
    hint(known.empty() ? "this scene defines no modules" : suggestion(name, known));
    return 1;
  }
  constexpr int deepest = 8;
  const std::vector<std::string> loaded = loaded_modules();
  if (depth > deepest || std::ranges::count(loaded, module->name) > 0) return 0;
  spend(sizeof(Module));
  for (const std::string& other : module->loads) load_module(other, depth + 1);
  unload_module(std::string_view(module->name).substr(0, module->name.find('/')));
  Variable& list = variables_[loaded_variable];
  list = {list.value + (list.value.empty() ? "" : ":") + module->name, true};
  return 0;
}

void Interpreter::list_modules(const Words& filters, bool describes) {
  const std::vector<std::string> loaded = loaded_modules();
  std::string text;
  for (const Module& module : setup_->modules) {
    const auto matches = [&](const std::string& part) {
      return lowered(module.name).find(lowered(part)) != std::string::npos;
    };
    if (!filters.empty() && std::ranges::none_of(filters, matches)) continue;
    const std::string name = module.name + (std::ranges::count(loaded, module.name) > 0 ? " (L)" : "");
    text +=
        describes && !module.about.empty() ? fmt::format("   {:<32} {}\n", name, module.about) : "   " + name + '\n';
  }
  print(text.empty() ? "No module(s) or extension(s) found!\n" : fmt::format("{:-^60}\n{}", " /opt/modules ", text));
}

int Interpreter::module(const Words& words) {
  Words names;
  std::copy_if(words.begin() + 1, words.end(), std::back_inserter(names),
               [](const auto& word) { return !word.starts_with('-'); });
  const std::string verb = names.empty() ? "help" : names.front();
  if (!names.empty()) names.erase(names.begin());

  int status = 0;
  if (is_one_of(verb, "load add")) {
    for (const std::string& name : names) status |= load_module(name);
  } else if (is_one_of(verb, "unload rm del")) {
    for (const std::string& name : names) unload_module(name);
  } else if (is_one_of(verb, "swap switch") && names.size() == 2) {
    unload_module(names[0]);
    status = load_module(names[1]);
  } else if (is_one_of(verb, "purge reset restore")) {
    variables_.erase(loaded_variable);
  } else if (verb == "list") {
    std::string text;
    int number = 0;
    for (const std::string& name : loaded_modules()) text += fmt::format("{:>3}) {}\n", ++number, name);
    print(text.empty() ? "No modules loaded\n" : "Currently Loaded Modules:\n" + text);
  } else if (is_one_of(verb, "avail av spider show whatis")) {
    list_modules(names, !verb.starts_with("av"));
  } else {
    complain("Usage: module load|unload|swap|purge|list|avail|spider [NAME...]");
    status = verb == "help" ? 0 : 1;
  }
  return status;
}

int Interpreter::module_shorthand(const Words& words) {
  if (words.size() == 1) return module({"module", "list"});
  if (std::ranges::any_of(words, [](const std::string& word) { return is_one_of(word, module_verbs); }))
    return module(words);
  int status = 0;
  for (const std::string& name : std::span(words).subspan(1))
    name.starts_with('-') ? unload_module(name.substr(1)) : void(status |= load_module(name));
  return status;
}

}  // namespace twinrack
