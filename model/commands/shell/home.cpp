#include "model/commands/shell/home.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace twinrack {

Home::Files Home::files(const ShellSetup& setup, const ClusterState& state, const std::string& only) const {
  const auto is_wanted = [&](const std::string& name) { return !name.empty() && (only.empty() || name == only); };
  Files all;
  for (const auto& [name, text] : setup.files) {
    if (is_wanted(name)) all[name] = {text};
  }
  for (const InstalledProgram& program : setup.programs) {
    if (program.name.size() == 1 && is_wanted(program.name.front())) all[program.name.front()] = {.is_program = true};
  }

  struct Event {
    Seconds at;
    const std::string* file;
    std::string_view text;
    bool replaces = false, removes = false;
  };
  std::vector<Event> events;
  const auto add = [&](const Event& event) {
    if (is_wanted(*event.file)) events.push_back(event);
  };
  const Symbol user(setup.user);
  for (const JobRecord& job : state.jobs) {
    if (job.typed.empty() || job.user != user || !job.started()) continue;
    for (const Symbol file : {job.output_file, job.error_file}) add({job.start, &file.str(), "", true});
    for (const Printed& line : job.printed)
      add({line.at, line.file.empty() ? &(line.is_error ? job.error_file : job.output_file).str() : &line.file,
           line.text, line.replaces});
  }
  // After a rewind, what the person wrote is still there.
  for (const auto& [line, removes] : changes_)
    add({std::min(line.at, state.now), &line.file, line.text, line.replaces, removes});
  std::ranges::stable_sort(events, {}, [](const Event& event) { return event.at.value; });
  for (const Event& event : events) {
    HomeFile& file = all[*event.file];
    if (event.replaces) file = {};
    file.text += event.text;
    file.changed = event.at;
    if (event.removes) all.erase(*event.file);
  }
  all.erase("/dev/null");
  return all;
}

bool Home::was_written(const std::string& name) const {
  return std::ranges::any_of(changes_, [&](const Change& change) { return change.printed.file == name; });
}

void Home::forget(const std::string& name) {
  std::erase_if(changes_, [&](const Change& change) {
    if (change.printed.file == name) bytes_ -= change.printed.text.size();
    return change.printed.file == name;
  });
}

void Home::write(Printed change) {
  constexpr std::size_t most_bytes = 16 << 20;
  constexpr std::size_t most_changes = 20'000;
  const std::string& name = change.file;
  if (name.empty() || name.starts_with('/') || name.starts_with("..") || name.find('\n') != std::string::npos)
    throw CommandError(fmt::format("{}: Permission denied: the twin has only your home", name));
  if (change.replaces) forget(name);
  if (bytes_ + change.text.size() > most_bytes || changes_.size() >= most_changes)
    throw CommandError(fmt::format("{}: No space left on device", name));
  bytes_ += change.text.size();
  changes_.push_back({std::move(change)});
}

void Home::remove(const std::string& name, Seconds now) {
  forget(name);
  changes_.push_back({{.at = now, .file = name}, true});
}

void Home::forget_after(Seconds moment) {
  for (; !changes_.empty() && changes_.back().printed.at > moment; changes_.pop_back())
    bytes_ -= changes_.back().printed.text.size();
}

}  // namespace twinrack
