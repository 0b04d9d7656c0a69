#include "model/commands/shell/home.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace twinrack {

namespace {

constexpr std::size_t home_size = 32'000'000;
/// So that there can be no more than some tens of thousands.
constexpr std::size_t size_of_a_change = 1'000;

}  // namespace

Home::Files Home::files(const ShellSetup& setup, const ClusterState& state, const std::string& only) const {
  const auto is_wanted = [&](const std::string& name) { return only.empty() || name == only; };
  Files all;
  for (const auto& [name, text] : setup.files) {
    if (is_wanted(name)) all[name] = {text};
  }
  for (const InstalledProgram& program : setup.programs) {
    if (program.name.size() == 1 && is_wanted(program.name.front())) all[program.name.front()] = {.is_program = true};
  }
  if (std::exchange(indexed_version_, state.version()) != state.version()) index_outputs(setup, state);
  if (only.empty()) {
    for (const auto& [name, outputs] : outputs_) add_file(name, state.now, all);
    for (const auto& [name, changes] : changes_) {
      if (!outputs_.contains(name)) add_file(name, state.now, all);
    }
  } else {
    add_file(only, state.now, all);
  }
  all.erase("");
  all.erase("/dev/null");
  return all;
}

void Home::index_outputs(const ShellSetup& setup, const ClusterState& state) const {
  outputs_.clear();
  const Symbol user(setup.user);
  for (const JobRecord& job : state.jobs) {
    if (job.typed.empty() || job.user != user || !job.started()) continue;
    for (const Symbol file : {job.output_file, job.error_file}) outputs_[file.str()].push_back({job.start, "", true});
    for (const Printed& line : job.printed) {
      const std::string& file =
          line.file.empty() ? (line.is_error ? job.error_file : job.output_file).str() : line.file;
      outputs_[file].push_back({line.at, line.text, line.replaces});
    }
  }
}

void Home::add_file(const std::string& name, Seconds now, Files& files) const {
  std::vector<Output> events;
  if (const auto outputs = outputs_.find(name); outputs != outputs_.end()) events = outputs->second;
  if (const auto changes = changes_.find(name); changes != changes_.end()) {
    // After a rewind, what the person wrote is still there.
    for (const auto& [at, text, replaces, removes] : changes->second)
      events.push_back({std::min(at, now), text, replaces, removes});
  }
  std::ranges::stable_sort(events, {}, [](const Output& event) { return event.at.value; });
  for (const Output& event : events) {
    HomeFile& file = files[name];
    if (event.replaces) file = {};
    file.text += event.text;
    file.changed = event.at;
    if (event.removes) files.erase(name);
  }
}

bool Home::was_written(const std::string& name) const { return changes_.contains(name) && !changes_.at(name).empty(); }

void Home::forget(std::vector<Change>& changes, Seconds after) {
  for (; !changes.empty() && changes.back().at > after; changes.pop_back())
    bytes_ -= changes.back().removes ? 0 : changes.back().text.size() + size_of_a_change;
}

void Home::write(Printed change) {
  constexpr std::size_t longest_name = 255;
  const std::string& name = change.file;
  if (name.empty() || name.starts_with('/') || name.starts_with("..") || name.find('\n') != std::string::npos)
    throw CommandError(fmt::format("{}: Permission denied: the twin has only your home", name));
  if (name.size() > longest_name) throw CommandError(fmt::format("{}: File name too long", name));
  if (change.replaces && was_written(name)) forget(changes_[name], never * -1);
  if (bytes_ + change.text.size() + size_of_a_change > home_size)
    throw CommandError(fmt::format("{}: No space left on device", name));
  bytes_ += change.text.size() + size_of_a_change;
  changes_[name].push_back({change.at, std::move(change.text), change.replaces});
}

void Home::remove(const std::string& name, Seconds now) {
  forget(changes_[name], never * -1);
  changes_[name].push_back({.at = now, .removes = true});
}

void Home::forget_after(Seconds moment) {
  for (auto& [name, changes] : changes_) forget(changes, moment);
}

}  // namespace twinrack
