#include "app/cli/kernel_report.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/result_text.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/results_json.hpp"
#include "model/work/kernels.hpp"

namespace twinrack::cli {
namespace {

struct Way {
  std::string_view mode, meaning;
  const KernelResult& result;

  bool has_answer() const { return mode != "model"; }
};

std::vector<Way> ways_of(const KernelReport& report) {
  std::vector<Way> ways;
  if (report.native) ways.push_back({"native", "measured on this machine", *report.native});
  if (report.smpi) ways.push_back({"smpi", "the same code, simulated", *report.smpi});
  if (report.model) ways.push_back({"model", "the cost model", *report.model});
  return ways;
}

bool is_ping_pong(const KernelCall& call) { return call.name.str() == "pingpong"; }
Seconds one_way(const KernelCall& call, const KernelResult& result) { return result.time / 2 / call.iterations; }

/// 0 if no time passed that the clock could see.
double one_way_bandwidth(const KernelCall& call, const KernelResult& result) {
  return result.time > Seconds{} ? static_cast<double>(call.size) / one_way(call, result).value : 0;
}

std::string_view size_unit_of(const KernelCall& call) {
  return std::ranges::find(kernels(), call.name.str(), &KernelInfo::name)->size_unit;
}

std::string short_time(Seconds time) { return time < minute ? format_amount(time.value, "s") : format_duration(time); }

}  // namespace

std::string kernel_text(const KernelReport& report) {
  const KernelCall& call = report.call;
  std::string text =
      fmt::format("{}: {} {}, {}, {} of {}\n\n", call.name.str(), fmt::group_digits(call.size), size_unit_of(call),
                  counted(call.iterations, "iteration"), counted(call.ranks, "rank"), counted(call.threads, "thread"));
  std::vector<TableRow> rows{is_ping_pong(call) ? TableRow{"", "Time", "One way", "Bandwidth", "Answer"}
                                                : TableRow{"", "Time", "Per iteration", "Answer"}};
  for (const Way& way : ways_of(report)) {
    const std::string place = way.mode == "native" ? "" : " on " + report.platform;
    TableRow& row = rows.emplace_back(TableRow{fmt::format("{:8}{}{}", way.mode, way.meaning, place)});
    if (!way.result.failure.empty()) {
      row.emplace_back("failed");
      continue;
    }
    row.push_back(short_time(way.result.time));
    if (is_ping_pong(call)) {
      row.push_back(short_time(one_way(call, way.result)));
      row.push_back(format_amount(one_way_bandwidth(call, way.result), "B/s"));
    } else {
      row.push_back(short_time(way.result.time / call.iterations));
    }
    if (way.has_answer()) row.push_back(fmt::format("{:.10g}", way.result.answer));
  }
  text += table(rows);
  if (report.platform.empty()) return text;
  text += fmt::format("\nOn {} the ranks are on {}.", report.platform, report.nodes);
  if (report.native) text += " The native time is this machine's, and says nothing of that platform's.";
  return text + '\n';
}

std::string kernel_json(const KernelReport& report) {
  const KernelCall& call = report.call;
  Json json{{"kernel", call.name.str()},
            {"size", call.size},
            {"iterations", call.iterations},
            {"ranks", call.ranks},
            {"threads", call.threads}};
  if (!report.platform.empty()) json.update({{"platform", report.platform}, {"nodes", report.nodes}});
  for (const Way& way : ways_of(report)) {
    Json& result = json[std::string(way.mode)];
    if (!way.result.failure.empty()) {
      result = {{"failure", way.result.failure}, {"timed_out", way.result.timed_out}};
      continue;
    }
    result["time_s"] = way.result.time.value;
    if (way.has_answer()) result["answer"] = way.result.answer;
    if (!is_ping_pong(call)) continue;
    result["one_way_s"] = one_way(call, way.result).value;
    result["bytes_per_s"] = one_way_bandwidth(call, way.result);
  }
  return json_text(json);
}

std::string kernel_list_text() {
  std::vector<TableRow> rows{{"Kernel", "Default size", "Iterations"}};
  for (const KernelInfo& kernel : kernels()) {
    rows.push_back({fmt::format("{:12}{}", kernel.name, kernel.purpose),
                    fmt::format("{} {}", fmt::group_digits(kernel.default_size), kernel.size_unit),
                    fmt::to_string(fmt::group_digits(kernel.default_iterations))});
  }
  return table(rows) + "\nRun one with `twinrack kernel NAME`.\n";
}

std::string kernel_list_json() {
  Json list = Json::array();
  for (const KernelInfo& kernel : kernels()) {
    list.push_back({{"name", kernel.name},
                    {"purpose", kernel.purpose},
                    {"size_unit", kernel.size_unit},
                    {"default_size", kernel.default_size},
                    {"default_iterations", kernel.default_iterations}});
  }
  return json_text({{"kernels", list}});
}

}  // namespace twinrack::cli
