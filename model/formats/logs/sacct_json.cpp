#include <algorithm>
#include <iterator>
#include <limits>
#include <unordered_map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "model/base/text.hpp"
#include "model/formats/logs/sacct.hpp"
#include "model/formats/logs/sacct_jobs.hpp"

namespace twinrack::sacct {
namespace {

using enum Column;
using Json = nlohmann::json;

constexpr std::size_t max_depth = 64;
constexpr std::size_t bytes_searched = 1U << 16U;
// Slurm's 32-bit marks for "infinite" and "no value", which the older schemas print as they are.
constexpr std::string_view infinite = "4294967295";
constexpr std::string_view no_value = "4294967294";

/// Gives the parser a log's characters, and counts its lines, since the parser does not say where a value stands.
struct CountingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  LogLines* text = nullptr;
  int* line = nullptr;
  std::string_view part;  ///< Empty only at the end.

  reference operator*() const { return part.front(); }
  CountingIterator& operator++() {
    *line += part.front() == '\n' && *line < std::numeric_limits<int>::max() ? 1 : 0;
    part.remove_prefix(1);
    if (part.empty()) part = text->take_part();
    return *this;
  }
  bool operator==(const CountingIterator& other) const { return part.empty() == other.part.empty(); }
};

/// The values of one job, by their path within it, spelt as sacct's table would have them.
class JobFields {
public:
  void set(std::string_view path, std::string_view value) {
    // From Slurm 23.02, a number may come as {"set": true, "infinite": false, "number": 5}, in any order.
    if (path.ends_with(".set")) return set_if(value == "false", path, no_value, 1);
    if (path.ends_with(".infinite")) return set_if(value == "true", path, infinite, 2);
    if (path.ends_with(".number")) return set_if(true, path, value, 0);
    if (const auto found = fields_.find(path); found != fields_.end() && found->second.text.empty()) {
      found->second.text = value;
    }
  }

  /// An entry of a TRES list has ended.
  void add_tres(std::string_view list) {
    const bool allocated = list == "tres.allocated";
    Field& type = fields_[allocated ? "tres.allocated.type" : "tres.requested.type"];
    Field& name = fields_[allocated ? "tres.allocated.name" : "tres.requested.name"];
    Field& count = fields_[allocated ? "tres.allocated.count" : "tres.requested.count"];
    if (to_number<std::uint64_t>(count.text)) {
      std::string& text = allocated ? allocated_ : requested_;
      text += fmt::format("{}{}{}{}={}", text.empty() ? "" : ",", type.text, name.text.empty() ? "" : "/", name.text,
                          count.text);
    }
    type = name = count = {};
  }

  Row row(int line) {
    Row row{.line = line};
    for (const auto& [path, column] : direct) row[column] = get(path);
    for (const Column column : {Eligible, Start, End}) {
      if (row[column] == infinite) row[column] = {};
    }
    if (row[TimelimitRaw] == infinite) row[TimelimitRaw] = "UNLIMITED";
    if (row[Reservation] == "0") row[Reservation] = {};
    if (row[User].empty()) row[User] = get("association.user");
    row[JobId] = id_ = id();
    row[AllocTres] = allocated_;
    row[ReqTres] = requested_;
    return row;
  }

  void clear() {
    for (auto& [path, field] : fields_) field = {};
    allocated_.clear();
    requested_.clear();
  }

private:
  struct Field {
    std::string text;
    int precedence = 0;
  };

  static constexpr auto direct = std::to_array<std::pair<std::string_view, Column>>({
      {"name", JobName},
      {"user", User},
      {"account", Account},
      {"partition", Partition},
      {"qos", Qos},
      {"cluster", Cluster},
      {"reservation.name", Reservation},
      {"state.current", State},
      {"state.reason", Reason},
      {"time.submission", Submit},
      {"time.eligible", Eligible},
      {"time.start", Start},
      {"time.end", End},
      {"time.elapsed", ElapsedRaw},
      {"time.suspended", Suspended},
      {"time.limit", TimelimitRaw},
      {"required.CPUs", ReqCpus},
      {"allocation_nodes", AllocNodes},
      {"nodes", NodeList},
      {"constraints", Constraints},
  });

  static std::unordered_map<std::string_view, Field> wanted_fields() {
    std::unordered_map<std::string_view, Field> fields;
    for (const auto& [path, column] : direct) fields[path];
    for (const char* path : {"job_id", "array.job_id", "array.task_id", "array.task", "het.job_id", "het.job_offset",
                             "association.user", "tres.allocated.type", "tres.allocated.name", "tres.allocated.count",
                             "tres.requested.type", "tres.requested.name", "tres.requested.count"}) {
      fields[path];
    }
    return fields;
  }

  void set_if(bool holds, std::string_view path, std::string_view value, int precedence) {
    const auto found = holds ? fields_.find(path.substr(0, path.rfind('.'))) : fields_.end();
    if (found != fields_.end() && precedence >= found->second.precedence)
      found->second = {std::string(value), precedence};
  }

  std::string_view get(std::string_view path) const {
    const std::string_view text = fields_.at(path).text;
    return text == no_value ? "" : text;
  }

  std::string id() const {
    const auto is_job = [](std::string_view number) { return !number.empty() && number != "0"; };
    if (const std::string_view array = get("array.job_id"); is_job(array)) {
      if (!get("array.task").empty()) return fmt::format("{}_[{}]", array, get("array.task"));
      if (!get("array.task_id").empty()) return fmt::format("{}_{}", array, get("array.task_id"));
    }
    if (is_job(get("het.job_id")) && !get("het.job_offset").empty()) {
      return fmt::format("{}+{}", get("het.job_id"), get("het.job_offset"));
    }
    return std::string(get("job_id"));
  }

  std::unordered_map<std::string_view, Field> fields_ = wanted_fields();
  std::string id_, allocated_, requested_;
};

ColumnSet all_columns() {
  ColumnSet present;
  for (std::size_t i = 0; i < column_count; ++i) present.add(static_cast<Column>(i));
  return present;
}

/// Warnings may stand above it, if sacct's standard error went to the same file.
std::size_t start_of_json(std::string_view text) {
  const std::string_view head = text.substr(0, bytes_searched);
  return trimmed(head).starts_with('{') ? 0 : std::min(head.find("\n{"), text.size());
}

/// Takes jobs from the parser one at a time: a month of a large cluster is gigabytes as a tree.
class JsonReader : public nlohmann::json_sax<Json> {
public:
  explicit JsonReader(const TextFile& file)
      : text_(file, {file.text}), jobs_(file, text_, "sacct --json", all_columns()) {
    const std::size_t start = start_of_json(file.text);
    CountingIterator begin{&text_, &line_, text_.take_part()};
    std::advance(begin, start);
    Json::sax_parse(begin, CountingIterator{}, this);
  }

  JobLog finish() && { return std::move(jobs_).finish(); }

  bool null() override { return true; }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return scalar(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return scalar(std::to_string(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    return scalar(fmt::format("{}", value));
  }
  bool string(string_t& text) override { return scalar(text); }
  bool binary(binary_t& /*bytes*/) override { return true; }

  bool key(string_t& name) override {
    path_.resize(open_.back());
    path_.append(path_.empty() ? "" : ".").append(name);
    return true;
  }

  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_array() override { return close(); }

  bool start_object(std::size_t /*size*/) override {
    if (path_ == "jobs") {
      job_.clear();
      job_line_ = line_;
    }
    jobs_.builder().log().steps += path_ == "jobs.steps" ? 1 : 0;
    return open();
  }

  bool end_object() override {
    close();
    if (path_ == "jobs") jobs_.add(job_.row(job_line_));
    if (path_ == "jobs.tres.allocated" || path_ == "jobs.tres.requested") job_.add_tres(within_job());
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& token, const Json::exception& /*error*/) override {
    throw InputError(jobs_.builder().at(line_),
                     fmt::format("the JSON is damaged or cut short near {}; export it again", quoted_value(token)));
  }

private:
  std::string_view within_job() const { return std::string_view(path_).substr(std::string_view("jobs.").size()); }

  bool scalar(std::string_view text) {
    if (path_.starts_with("jobs.") && !path_.starts_with("jobs.steps")) job_.set(within_job(), text);
    return true;
  }

  bool open() {
    if (open_.size() == max_depth)
      throw InputError(jobs_.builder().at(line_), "is nested too deeply to be sacct's JSON");
    open_.push_back(path_.size());
    return true;
  }

  bool close() {
    path_.resize(open_.back());
    open_.pop_back();
    return true;
  }

  LogLines text_;
  JobCollector jobs_;
  JobFields job_;
  std::string path_;               ///< The keys down to here, joined by dots. Lists add nothing.
  std::vector<std::size_t> open_;  ///< The path's length at each open object or list.
  int line_ = 1, job_line_ = 0;
};

}  // namespace

bool looks_like_json(std::string_view text) {
  const std::string_view head = text.substr(start_of_json(text), bytes_searched);
  const auto has = [&](std::string_view word) { return head.find(word) != std::string_view::npos; };
  return has("\"jobs\"") && (has("\"submission\"") || has("\"meta\""));
}

JobLog read_json(const TextFile& file) { return JsonReader(file).finish(); }

}  // namespace twinrack::sacct
