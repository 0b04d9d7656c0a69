#include "app/cli/attach/attach_folder.hpp"

#include <chrono>

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include "model/formats/open_run.hpp"
#include "model/formats/own_file.hpp"
#include "model/formats/text_file.hpp"

namespace twinrack::cli {
namespace {

constexpr std::string_view report_file = "forecast.json", ledger_file = "drift.json", log_file = "commands.log";
constexpr std::string_view log_mark = "# Every command that twinrack attach has run, with the time in UTC.";

}  // namespace

AttachFolder::AttachFolder(const std::filesystem::path& folder) : folder_(folder) {
  if (folder.empty()) throw InputError({}, "--out is empty; give it the name of a folder");
  std::error_code error;
  if (create_directories(folder, error); error)
    throw InputError({Symbol(folder.string())}, fmt::format("this folder cannot be made: {}", error.message()));
  for (const auto& [name, mark] : {std::pair{run_file::scene, live::snapshot_mark},
                                   {report_file, live::report_mark},
                                   {ledger_file, live::Ledger::mark},
                                   {log_file, log_mark}}) {
    check_own_file(folder / name, mark);
  }
  log_.open(folder / log_file, std::ios::app | std::ios::ate);
  if (log_.tellp() == 0) log_ << log_mark << '\n';
}

live::Ledger AttachFolder::read_ledger() const {
  if (!exists(folder_ / ledger_file) || is_empty(folder_ / ledger_file)) return {};
  const TextFile file = read_text_file(folder_ / ledger_file);
  return {file.text, file.at()};
}

void AttachFolder::log(std::string_view command) {
  if (!(log_ << fmt::format("{:%FT%T} {}\n", fmt::gmtime(std::time(nullptr)), command) << std::flush))
    throw std::system_error(errno, std::generic_category(),
                            fmt::format("cannot write {}", (folder_ / log_file).string()));
}

void AttachFolder::save(const std::string& snapshot, const Json& report, const live::Ledger& ledger) const {
  write_own_file(folder_ / run_file::scene, snapshot, live::snapshot_mark);
  write_own_file(folder_ / ledger_file, ledger.json(), live::Ledger::mark);
  write_own_file(folder_ / report_file, json_text(report), live::report_mark);
}

void AttachFolder::mark_stale(std::string_view cause) const {
  Json report = Json::parse(std::ifstream(folder_ / report_file), nullptr, false);
  if (!report.is_object()) return;
  live::mark_stale(report, cause);
  write_own_file(folder_ / report_file, json_text(report), live::report_mark);
}

}  // namespace twinrack::cli
