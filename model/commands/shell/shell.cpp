#include "model/commands/shell/shell.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "model/commands/shell/terminal.hpp"

namespace twinrack {

std::string Reply::text() const {
  std::string all;
  for (const Printed& part : printed) all += part.text;
  return all;
}

std::string completed_part(std::string_view line, const std::vector<std::string>& completions) {
  if (completions.empty()) return "";
  // They are in order, so the first and the last differ most.
  const std::string& first = completions.front();
  const std::string shared(first.begin(), std::ranges::mismatch(first, completions.back()).in1);
  return shared.substr(Terminal::last_word(line).size()) + (completions.size() == 1 ? " " : "");
}

Shell::Shell(Options options) : terminal_(std::make_unique<Terminal>(std::move(options))) {}
Shell::~Shell() = default;

Reply Shell::enter(std::string_view line) { return terminal_->enter(line); }
std::string Shell::prompt() const {
  return terminal_->unfinished_.empty() ? fmt::format("{}@{}:~$ ", user(), host()) : "> ";
}
bool Shell::is_over() const { return terminal_->is_over_; }
std::vector<std::string> Shell::completions(std::string_view line) const { return terminal_->completions(line); }

Seconds Shell::now() const { return terminal_->now(); }
void Shell::move_to(Seconds moment) { terminal_->change_scene(scene(), moment); }
void Shell::change_scene(SceneOptions scene, Seconds moment) { terminal_->change_scene(std::move(scene), moment); }
void Shell::reread() { terminal_->reread(); }
void Shell::log_in_again() { terminal_->log_in(); }
void Shell::reset() { terminal_->reset(); }
Reply Shell::interrupt(Seconds moment) { return terminal_->interrupt(moment); }
void Shell::break_off() { terminal_->twin_.gives_up = true; }

const SceneOptions& Shell::scene() const { return terminal_->scene_; }
const Cluster& Shell::cluster() const { return terminal_->cluster_; }
Calendar Shell::calendar() const { return terminal_->calendar_; }
const ClusterState& Shell::state() const { return terminal_->state(); }
const std::string& Shell::user() const { return terminal_->setup_->user; }
const std::string& Shell::host() const { return terminal_->place().host; }
std::vector<std::string> Shell::loaded_modules() const { return terminal_->loaded_modules(); }

std::map<std::string, HomeFile> Shell::files() const { return terminal_->files(); }
void Shell::write_file(const std::string& name, std::string text) { terminal_->write_file(name, std::move(text)); }

}  // namespace twinrack
