#include "model/formats/logs/sacct_values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include <boost/algorithm/string/erase.hpp>

#include "model/base/calendar.hpp"
#include "model/base/scanner.hpp"
#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/formats/logs/log_builder.hpp"
#include "model/formats/logs/sacct_dates.hpp"

namespace twinrack::sacct {
namespace {

constexpr int max_array_index = 4'000'000;  // Slurm's own limit.
constexpr double max_mebibytes = 1e12;

/// Removes and returns what stands before the first `separator`.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part(text.begin(), std::ranges::find(text, separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

/// A number not below 0, with whichever decimal mark and thousands separators a spreadsheet gave it.
std::optional<double> parse_amount(std::string_view text) {
  if (const auto whole = to_number<std::uint32_t>(text)) return *whole;
  std::string plain(text);
  for (const char* space : {" ", "'", "\u00A0", "\u202F"}) boost::erase_all(plain, space);
  const std::size_t first = plain.find_first_of(",.");
  const std::size_t last = plain.find_last_of(",.");
  if (last != npos) {
    const bool groups =
        plain.size() - last == 4 && plain[first] == plain[last] && (first != last || plain[last] == ',');
    if (!groups) plain[last] = '\n';
    std::erase_if(plain, [](char c) { return c == ',' || c == '.'; });
    std::ranges::replace(plain, '\n', '.');
  }
  const auto number = to_number<double>(plain);
  return number >= 0 ? number : std::nullopt;
}

/// So "1.536" can only be 1,536. But "2.000" could be 2 as well, and is refused.
std::optional<double> parse_whole_amount(std::string_view text) {
  const auto amount = parse_amount(text);
  if (!amount) return std::nullopt;
  const bool whole = *amount == std::floor(*amount);
  const bool point_may_group = text.size() > 4 && text.size() < 8 && text[text.size() - 4] == '.' && text[0] != '0';
  if (whole == point_may_group) return std::nullopt;
  return whole ? *amount : std::round(*amount * 1'000);
}

/// Removes a final K, M, G, T or P, and gives the power of 1,024 that it stands for.
std::optional<double> take_multiplier(std::string_view& text) {
  if (text.empty() || Scanner::is_digit(text.back())) return std::nullopt;
  const std::size_t index = std::string_view("KMGTPkmgtp").find(text.back());
  if (index == npos) return std::nullopt;
  text.remove_suffix(1);
  return static_cast<double>(std::int64_t{1'024} << (10 * (index % 5)));
}

std::optional<Mebibytes> parse_mebibytes(std::string_view text) {
  constexpr double mebibyte = 1'024 * 1'024;
  for (const std::string_view letter : {"Bb", "iI"}) {
    if (text.ends_with(letter[0]) || text.ends_with(letter[1])) text.remove_suffix(1);
  }
  const double unit = take_multiplier(text).value_or(mebibyte) / mebibyte;
  const auto amount = parse_amount(text);
  if (!amount || *amount * unit > max_mebibytes) return std::nullopt;
  return Mebibytes{static_cast<std::int64_t>(std::ceil(*amount * unit))};
}

/// The database's form of a set of tasks, which `sacct --json` passes on: bit N of a hexadecimal number is task N.
std::vector<RecordId::Tasks> tasks_in_mask(std::string_view hexadecimal) {
  std::vector<RecordId::Tasks> ranges;
  if (hexadecimal.size() > max_array_index / 4 + 1) return {};
  for (int task = 0; task < static_cast<int>(4 * hexadecimal.size()); ++task) {
    const char* const digit = &hexadecimal[hexadecimal.size() - 1 - task / 4];
    unsigned bits = 0;
    if (std::from_chars(digit, digit + 1, bits, 16).ec != std::errc{}) return {};
    if ((bits >> (task % 4) & 1U) != 0) ranges.push_back({task, task});
  }
  return ranges;
}

/// What follows "[". Of a list that sacct cut short, with "..." or "+", the whole ranges are kept.
std::vector<RecordId::Tasks> parse_ranges(std::string_view text) {
  const std::size_t end = text.find_first_of("]%.+");
  if (end == npos || text.find_first_not_of("0123456789]%.+", end) != npos) return {};
  const bool cut = text[end] == '.' || text[end] == '+';
  text = text.substr(0, cut ? std::min(text.rfind(','), text.find_last_not_of("-:", end - 1) + 1) : end);
  if (text.starts_with("0x")) return tasks_in_mask(text.substr(2));
  std::vector<RecordId::Tasks> ranges;
  for (Scanner rest(text); !rest.done(); rest.take(",")) {
    const auto first = rest.digits(1, 9);
    const auto last = rest.take("-") ? rest.digits(1, 9) : first;
    const auto stride = rest.take(":") ? rest.digits(1, 9) : 1;
    if (!first || !last || !stride || *last > max_array_index || *stride == 0 || (*last < *first && !cut)) return {};
    ranges.push_back({*first, std::max(*first, *last), *stride});
  }
  return ranges;
}

/// Typed and untyped counts describe the same GPUs.
class GpuTally {
public:
  void add(std::string_view type, int count) {
    (type.empty() ? untyped_ : typed_) += count;
    if (!type.empty() && count > 0) type_ = ++types_ == 1 ? type : "";
  }
  void store(Resources& resources) const {
    resources.amounts.gpus = std::min<std::int64_t>(std::max(typed_, untyped_), max_log_cpus);
    resources.gpu_type = typed_ >= untyped_ ? type_ : "";
  }

private:
  std::int64_t typed_ = 0, untyped_ = 0;
  int types_ = 0;
  std::string_view type_;
};

}  // namespace

std::int64_t RecordId::job_count() const {
  std::int64_t count = ranges.empty() ? 1 : 0;
  for (const Tasks& tasks : ranges) count += (tasks.last - tasks.first) / tasks.stride + 1;
  return count;
}

std::optional<RecordId> parse_record_id(std::string_view text) {
  const std::size_t bracket = text.find("_[");
  if (bracket == npos && text.ends_with('+')) text = text.substr(0, text.find_first_of("_+"));  // Cut off.
  const auto id = parse_job_id(text.substr(0, bracket));
  if (!id) return std::nullopt;
  if (bracket == npos) return RecordId{*id};
  RecordId record{*id, parse_ranges(text.substr(bracket + 2))};
  if (record.ranges.empty() || record.job_count() > max_array_index + 1) return std::nullopt;
  return record;
}

bool is_step_id(std::string_view text) {
  const std::size_t dot = text.find('.');
  return dot != npos && parse_job_id(text.substr(0, dot)) && text.find("E+", dot) == npos;  // Not 1.2E+07.
}

std::optional<JobState> parse_state(std::string_view text) {
  using enum JobState;
  struct Spelling {
    std::string_view word, code;
    JobState state;
  };
  static constexpr std::array<Spelling, 18> spellings{{
      {"COMPLETED", "CD", Completed},
      {"FAILED", "F", Failed},
      {"CANCELLED", "CA", Cancelled},
      {"TIMEOUT", "TO", Timeout},
      {"RUNNING", "R", Running},
      {"PENDING", "PD", Pending},
      {"OUT_OF_MEMORY", "OOM", OutOfMemory},
      {"NODE_FAIL", "NF", NodeFail},
      {"PREEMPTED", "PR", Preempted},
      {"REQUEUED", "RQ", Requeued},
      {"DEADLINE", "DL", Deadline},
      {"BOOT_FAIL", "BF", BootFail},
      {"SUSPENDED", "S", Running},
      {"COMPLETING", "CG", Running},
      {"CONFIGURING", "CF", Running},
      {"RESIZING", "RS", Completed},  // The job goes on in another record, at its new size.
      {"REVOKED", "RV", Cancelled},   // Another cluster of the federation ran it.
      {"SPECIAL_EXIT", "SE", Requeued},
  }};
  const bool cut = text.ends_with('+');
  const std::string_view word = text.substr(0, std::min(text.find(' '), text.size() - (cut ? 1 : 0)));
  for (const Spelling& known : spellings) {
    if (equal_ignoring_case(word, cut && !word.empty() ? known.word.substr(0, word.size()) : known.word) ||
        equal_ignoring_case(word, known.code)) {
      return known.state;
    }
  }
  return std::nullopt;
}

std::optional<int> parse_count(std::string_view text) {
  if (const auto plain = to_number<std::uint16_t>(text)) return *plain;
  const auto multiplier = take_multiplier(text);
  const auto amount = multiplier ? parse_amount(text) : parse_whole_amount(text);
  if (!amount) return std::nullopt;
  const double count = *amount * multiplier.value_or(1);
  return count <= max_log_cpus ? std::optional(static_cast<int>(std::lround(count))) : std::nullopt;
}

std::optional<Seconds> parse_span(std::string_view text, Seconds bare_unit) {
  if (const auto usual = parse_clock(text)) return Seconds{1} * *usual;
  std::optional<Seconds> span;
  Scanner rest(text);
  if (text.find(' ') != npos && text.find(':') != npos) {
    const auto days = text.find("day") == npos ? 0 : rest.digits(1, 6);
    rest.skip_any(" days,");
    const auto time_of_day = scan_time_of_day(rest);
    if (days && time_of_day && rest.done()) span = day * *days + Seconds{1} * *time_of_day;
  } else if (text.find(':') != npos) {
    span = parse_slurm_duration(text.substr(0, text.find('.')));
  } else if (const auto amount = parse_whole_amount(text)) {
    span = bare_unit * *amount;
  } else {
    span = parse_slurm_duration(text);
  }
  return span == never || span <= Seconds{max_log_seconds} ? span : std::nullopt;
}

bool is_unset_span(std::string_view text) {
  if (text.empty() || Scanner::is_digit(text.front())) return is_no_date(text);
  return Scanner(text).take("Partition") || equal_ignoring_case(text, "INVALID") || is_no_date(text);
}

std::optional<Memory> parse_memory_request(std::string_view text) {
  Memory memory;
  if (const std::size_t suffix = text.empty() ? npos : std::string_view("cCnN?").find(text.back()); suffix != npos) {
    if (text.back() != '?') memory.per = suffix < 2 ? MemoryPer::Cpu : MemoryPer::Node;
    text.remove_suffix(1);
  }
  // Slurm marks memory per CPU with the top bit of a 32- or 64-bit number, and some versions print the bit.
  const auto raw = to_number<std::uint64_t>(text.substr(0, text.find('M'))).value_or(0);
  for (const std::uint64_t flag : {std::uint64_t{1} << 31U, std::uint64_t{1} << 63U}) {
    if (raw >= flag && raw - flag < (1U << 24U)) return Memory{{static_cast<std::int64_t>(raw - flag)}, MemoryPer::Cpu};
  }
  const auto amount = parse_mebibytes(text);
  if (!amount) return std::nullopt;
  memory.amount = *amount;
  return memory;
}

std::optional<Resources> parse_tres(std::string_view text) {
  Resources resources;
  GpuTally gpus;
  while (!text.empty()) {
    std::string_view value = take_until(text, ',');
    if (value.starts_with("billing=")) continue;
    value = trimmed(value);
    if (value.find('=') == npos) return std::nullopt;
    std::string_view name = take_until(value, '=');
    const std::string_view kind = take_until(name, ':');
    if (equal_ignoring_case(kind, "mem")) {
      const auto memory = parse_mebibytes(value);
      if (!memory) return std::nullopt;
      resources.amounts.memory = *memory;
      continue;
    }
    const bool cpu = equal_ignoring_case(kind, "cpu");
    const bool gpu = equal_ignoring_case(kind, "gres/gpu");
    if (!cpu && !gpu && !equal_ignoring_case(kind, "node")) {
      // gres/gpumem and gres/gpuutil are measurements, not requests.
      resources.has_unmodelled |=
          Scanner(kind).take("license/") || (Scanner(kind).take("gres/") && !Scanner(kind).take("gres/gpu"));
      continue;
    }
    const auto count = parse_count(value);
    if (!count) return std::nullopt;
    if (gpu) {
      gpus.add(name, *count);
    } else {
      (cpu ? resources.amounts.cpus : resources.amounts.nodes) = *count;
    }
  }
  gpus.store(resources);
  return resources;
}

Resources parse_gres(std::string_view text) {
  GpuTally gpus;
  for (const std::string_view entry : split(text, ",")) {
    const std::vector<std::string_view> parts = split(entry.substr(0, entry.find('(')), ":=/");
    auto part = std::ranges::find_if(parts, [](std::string_view word) { return is_one_of(word, "gpu"); });
    if (part == parts.end()) continue;
    const auto count = parse_count(parts.back());
    gpus.add(parts.end() - part > (count ? 2 : 1) ? part[1] : "", count.value_or(1));
  }
  Resources resources;
  gpus.store(resources);
  return resources;
}

}  // namespace twinrack::sacct
