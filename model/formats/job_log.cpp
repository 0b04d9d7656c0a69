#include "model/formats/job_log.hpp"

#include <new>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/formats/logs/sacct.hpp"
#include "model/formats/logs/swf.hpp"

namespace twinrack {
namespace {

JobLog read_without_header(const TextFile& file, const std::vector<std::string>& columns) {
  if (const auto layout = sacct::layout_from_names(file.text, columns)) return sacct::read_table(file, *layout);
  const auto cells = sacct::cells_in_headerless_row(file.text);
  throw InputError(file.at(),
                   fmt::format("--columns names {}, but the rows have {}; give the list that followed "
                               "sacct's --format",
                               counted(std::ssize(columns), "column"), cells ? std::to_string(*cells) : "fewer"));
}

bool is_named_swf(const TextFile& file) {
  const std::string name = lowered(file.path.filename().string());
  return name.ends_with(".swf") || name.ends_with(".swf.gz");
}

JobLog read_by_content(const TextFile& file, const std::vector<std::string>& columns) {
  if (trimmed(file.text).empty()) throw InputError(file.at(), "is empty; check the command that wrote it");
  if (sacct::looks_like_json(file.text)) return sacct::read_json(file);
  if (trimmed(file.text).starts_with('{'))
    throw InputError(file.at(), "is JSON, but lacks the keys \"jobs\" and \"meta\" of `sacct --json`; export it again");
  const auto layout = sacct::layout_from_header(file.text);
  // A table of sacct's may have as many numbers in a row as SWF has.
  const bool is_sacct =
      layout && !trimmed(layout->header).starts_with(';') && sacct::missing_for_replay(layout->present()).empty();
  if (!is_sacct && (columns.empty() || is_named_swf(file)) && looks_like_swf(file.text)) return read_swf(file);
  if (layout) {
    JobLog log = sacct::read_table(file, *layout);
    if (!columns.empty()) log.notes.push_back(located(file.at(), "--columns is ignored: the file has a header"));
    return log;
  }
  if (!columns.empty()) return read_without_header(file, columns);
  if (const auto cells = sacct::cells_in_headerless_row(file.text)) {
    throw InputError(file.at(1), fmt::format("looks like sacct's output with no header; name its {} columns in order "
                                             "with --columns JobID,User,..., or make a log with a header:\n  {}",
                                             *cells, sacct::recommended_command));
  }
  if (is_named_swf(file)) return read_swf(file);
  throw InputError(file.at(), fmt::format("is neither an SWF log nor sacct's output: no header names the columns {}. "
                                          "Name them with --columns, or make a log with:\n  {}",
                                          sacct::missing_for_replay({}), sacct::recommended_command));
}

}  // namespace

JobLog read_job_log(const TextFile& file, const std::vector<std::string>& columns) {
  try {
    return read_by_content(file, columns);
  } catch (const std::bad_alloc&) {
    throw InputError(file.at(), "holds more jobs than fit in the memory available; split it");
  }
}

}  // namespace twinrack
