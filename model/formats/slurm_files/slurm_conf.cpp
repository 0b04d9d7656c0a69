#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/formats/platform/slurm_values.hpp"
#include "model/formats/slurm_files/slurm_records.hpp"

namespace twinrack {
namespace {

namespace fs = std::filesystem;

constexpr int most_files = 10'000;
constexpr std::size_t most_bytes = 32 << 20;
constexpr std::size_t most_settings = 1'000'000;
constexpr std::size_t most_settings_in_a_line = 100;
constexpr std::size_t deepest_include = 32;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

/// Calls `visit(line, location)` for each line with something on it, without its comment and with what continues it.
template <class Visit>
void for_each_statement(const TextFile& file, Visit visit) {
  std::string statement;
  Location start = file.at();
  for_each_line(file.text, [&](std::string_view line, int number) {
    if (statement.empty()) start.line = number;
    std::size_t hash = line.find('#');
    while (hash != std::string_view::npos && hash > 0 && line[hash - 1] == '\\') hash = line.find('#', hash + 1);
    line = line.substr(0, hash);
    if (trimmed(line).ends_with('\\')) {
      statement += line.substr(0, line.rfind('\\'));
      return;
    }
    statement += line;
    if (!trimmed(statement).empty()) visit(trimmed(statement), start);
    statement.clear();
  });
  if (!trimmed(statement).empty()) visit(trimmed(statement), start);
}

void refuse_template(std::string_view line, Location where) {
  for (const std::string_view mark : {"{{", "{%", "<%"}) {
    if (line.find(mark) == std::string_view::npos) continue;
    throw InputError(
        where, fmt::format("this is a template, not a usable configuration: '{}' marks a value still to be filled in; "
                           "use the slurm.conf that is installed on the cluster",
                           mark));
  }
}

/// The Key=Value pairs of a line, in order.
std::vector<Document> split_settings(std::string_view line, Location where) {
  refuse_template(line, where);
  if (line.find("\u00A0") < line.find('"'))
    throw InputError(where, "this line has a no-break space, as text copied from a web page may; type a plain one");
  std::vector<Document> settings;
  for (; !line.empty(); line = trimmed(line)) {
    const std::string_view key = line.substr(0, line.find_first_of("= \t"));
    const std::string_view rest = trimmed(line.substr(key.size()));
    if (key.empty() || !rest.starts_with('=')) {
      throw InputError(
          where,
          fmt::format(
              "expected Key=Value but found '{:.40}'; put quotes round a value with blanks, and '#' before a comment",
              key.empty() ? line : key));
    }
    if (settings.size() == most_settings_in_a_line)
      throw InputError(where, "there are more than 100 settings on this line; put each record on a line of its own");
    line = trimmed(rest.substr(1));
    std::string_view value = line.substr(0, line.find_first_of(" \t"));
    std::size_t length = value.size();
    if (line.starts_with('"')) {
      length = line.find('"', 1) + 1;
      if (length == 0) throw InputError(where, fmt::format("the value of {} opens a quote and does not close it", key));
      value = line.substr(1, length - 2);
    } else if (is_one_of(key, "Nodes") && value.find('=') != std::string_view::npos) {
      value = {};
      length = 0;
    }
    settings.emplace_back(Document::of(value, where)).key = key;
    line.remove_prefix(length);
  }
  return settings;
}

/// The first setting's value names the record. `record` starts as what DEFAULT lines have given.
Document record_from(const std::vector<Document>& settings, Document record = {}) {
  record.kind = Document::Kind::Map;
  record.key = settings.front().scalar;
  record.where = settings.front().where;
  if (record.key.empty())
    throw InputError(record.where, fmt::format("{} has no value; give it a name", settings.front().key));
  for (const Document& setting : std::span(settings).subspan(1)) {
    std::string_view key = setting.key;
    if (is_one_of(settings.front().key, "NodeName") && is_one_of(key, "Procs Feature"))
      key = is_one_of(key, "Procs") ? "CPUs" : "Features";
    if (setting.scalar.empty() && !is_one_of(key, "Nodes")) {
      record.erase(key);
    } else {
      record.set(key, setting);
    }
  }
  if (record.children.size() > most_settings_in_a_line)
    throw InputError(record.where, "this record has more than 100 settings, with those of DEFAULT");
  return record;
}

class ConfReader {
public:
  ConfReader(const TextFile& main, std::vector<std::string>& notes) : folder_(main.path.parent_path()), notes_(notes) {
    read(main, &ConfReader::add_conf_line);
    if (records_.nodes.empty() && !records_.switches.empty()) refuse_companion(main.at());
    read_beside("topology.conf", &ConfReader::add_topology_line);
    read_beside("gres.conf", &ConfReader::add_gres_line);
  }

  SlurmRecords take() { return std::move(records_); }

private:
  using AddLine = void (ConfReader::*)(const std::vector<Document>&);

  [[noreturn]] static void refuse_companion(Location where) {
    throw InputError(where,
                     "this is a topology.conf or a gres.conf, which defines no nodes; give the slurm.conf beside it");
  }

  [[noreturn]] static void refuse_size(Location where) {
    throw InputError(
        where,
        fmt::format("with what it includes, the configuration is past the limit of {} MB, {}, {} or includes {} deep",
                    most_bytes >> 20, counted(most_settings, "setting"), counted(most_files, "file"), deepest_include));
  }

  void read(const TextFile& file, AddLine add_line) {
    bytes_ += file.text.size();
    if (++files_ > most_files || bytes_ > most_bytes || open_.size() == deepest_include) refuse_size(file.at());
    if (files_ > 1) note_if_cut_short(file, notes_);
    open_.push_back(file.path);
    for_each_statement(file, [&](std::string_view line, Location where) {
      const std::string_view first = line.substr(0, line.find_first_of(" \t"));
      if (is_one_of(first, "include")) {
        refuse_template(line, where);
        read(read_text_file(find_include(trimmed(line.substr(first.size())), where)), add_line);
      } else {
        const std::vector<Document> settings = split_settings(line, where);
        count_settings(settings.size(), where);
        (this->*add_line)(settings);
      }
    });
    open_.pop_back();
  }

  void count_settings(std::size_t count, Location where) {
    constexpr std::size_t most_notes = 200;
    settings_ += count;
    if (settings_ > most_settings) refuse_size(where);
    if (notes_.size() > most_notes) throw InputError(where, "most of these keys are not Slurm's; give a slurm.conf");
  }

  void read_beside(std::string_view name, AddLine add_line) {
    if (is_file(folder_ / name)) read(read_text_file(folder_ / name), add_line);
  }

  bool is_open(const fs::path& path) const {
    return std::ranges::any_of(
        open_, [&](const fs::path& other) { return other.filename() == path.filename() && is_same_file(path, other); });
  }

  /// A copy of /etc/slurm still names /etc/slurm in its includes, and means the copy.
  std::optional<fs::path> find_beside(const fs::path& absolute) const {
    for (auto first = std::next(absolute.begin()); first != absolute.end(); ++first) {
      fs::path candidate = folder_;
      for (auto part = first; part != absolute.end(); ++part) candidate /= *part;
      if (is_file(candidate) && !(is_open(candidate) && is_file(absolute))) return candidate;
    }
    return std::nullopt;
  }

  fs::path find_include(std::string_view written, Location where) {
    constexpr std::size_t longest_path = 4'096;
    std::string name(written.substr(0, longest_path));
    std::erase(name, '"');
    const Document* const cluster = records_.settings.find("ClusterName");
    if (const std::size_t at = name.find("%c"); at != std::string::npos && cluster != nullptr)
      name.replace(at, 2, lowered(cluster->scalar));

    fs::path path = open_.back().parent_path() / name;
    if (!fs::path(name).is_absolute()) {
      if (!is_file(path)) path = folder_ / name;
    } else if (const auto beside = find_beside(name)) {
      if (is_file(name) && !is_same_file(name, *beside))
        notes_.push_back(located(where, fmt::format("{} is read in place of {}", beside->string(), name)));
      path = *beside;
    }
    if (!is_file(path))
      throw InputError(where, fmt::format("the included file '{}' is missing; put a copy of it beside {}", name,
                                          open_.front().filename().string()));
    if (is_open(path))
      throw InputError(where,
                       fmt::format("'{}' is already being read, so the includes form a loop; remove this line", name));
    return path;
  }

  void add_with_defaults(const std::vector<Document>& settings, Document& defaults, std::vector<Document>& records) {
    count_settings(defaults.children.size(), settings.front().where);
    Document record = record_from(settings, defaults);
    if (is_one_of(record.key, "DEFAULT")) {
      defaults = std::move(record);
    } else {
      records.push_back(std::move(record));
    }
  }

  void add_conf_line(const std::vector<Document>& settings) {
    const std::string& head = settings.front().key;
    if (std::ranges::any_of(settings,
                            [](const Document& setting) { return is_one_of(setting.key, "Name AutoDetect"); }))
      refuse_companion(settings.front().where);
    if (is_one_of(head, "NodeName")) {
      add_with_defaults(settings, node_defaults_, records_.nodes);
    } else if (is_one_of(head, "PartitionName")) {
      add_with_defaults(settings, partition_defaults_, records_.partitions);
    } else if (is_one_of(head, "NodeSet")) {
      records_.node_sets.push_back(record_from(settings));
    } else if (is_one_of(head, "DownNodes")) {
      records_.down_nodes.push_back(record_from(settings));
    } else if (is_one_of(head, "SwitchName")) {
      add_topology_line(settings);
    } else if (!is_one_of(head, "FrontendName")) {
      for (const Document& setting : settings) add_slurm_setting(records_, setting, notes_);
    }
  }

  void add_topology_line(const std::vector<Document>& settings) {
    constexpr auto heads = std::to_array<std::string_view>({"SwitchName", "BlockName", "BlockSizes"});
    const Document& head = settings.front();
    if (is_one_of(head.key, "SwitchName")) {
      records_.switches.push_back(record_from(settings));
    } else if (!is_one_of(head.key, "BlockName BlockSizes")) {
      notes_.push_back(unknown_key_note(head, heads));
    }
  }

  void add_gres_line(const std::vector<Document>& settings) {
    records_.gres.push_back({.kind = Document::Kind::Map, .children = settings, .where = settings.front().where});
  }

  fs::path folder_;
  std::vector<std::string>& notes_;
  SlurmRecords records_;
  Document node_defaults_, partition_defaults_;
  std::vector<fs::path> open_;
  int files_ = 0;
  std::size_t bytes_ = 0, settings_ = 0;
};

}  // namespace

SlurmRecords read_slurm_conf(const TextFile& file, std::vector<std::string>& notes) {
  return ConfReader(file, notes).take();
}

}  // namespace twinrack
