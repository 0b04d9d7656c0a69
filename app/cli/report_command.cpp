#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/result_text.hpp"
#include "app/cli/simulate_scene.hpp"
#include "app/cli/terminal.hpp"
#include "model/base/text.hpp"
#include "model/formats/own_file.hpp"
#include "model/report/html.hpp"
#include "model/study/files/result_json.hpp"

namespace twinrack::cli {
namespace {

std::optional<double> rate_in(std::string_view option, const std::string& text, double least, double most,
                              double example) {
  if (text.empty()) return std::nullopt;
  const std::optional<double> rate = to_number<double>(text);
  if (rate && *rate >= least && *rate <= most) return rate;
  throw InputError({}, fmt::format("{} is '{}', but it should be a number from {:g} to {:g}, such as {:g}", option,
                                   text, least, most, example));
}

report::Report report_on(const SceneOptions& source, const report::Options& options) {
  if (source.scene.empty() || !study::is_result(source.scene))
    return report::report_of(open_or_simulate(source), options);
  if (!changes_nothing(source))
    throw InputError({Symbol(source.scene)}, "this is a study's result, which no option changes; run the study again");
  return std::visit([&](const auto& result) { return report::report_of(result, options); },
                    study::read_result(source.scene));
}

}  // namespace

void report_command(const ReportOptions& options) {
  const report::Options wishes{rate_in("--price", options.price, 0, 100'000, 0.25),
                               rate_in("--co2", options.co2, 0, 2'000, 250), rate_in("--pue", options.pue, 1, 10, 1.4),
                               options.currency, options.anonymise};
  check_own_file(options.out, report::html_mark);
  report::Report page = report_on(options.source, wishes);
  if (!options.title.empty()) page.title = options.title;
  write_own_file(options.out, report::to_html(page), report::html_mark);
  const std::string answer(trimmed(page.headline + ' ' + page.answer));
  if (options.json) {
    print_bytes(json_text({{"file", options.out}, {"kind", page.kind}, {"title", page.title}, {"answer", answer}}));
  } else {
    print_result(labelled("Answer", answer) + labelled("Written", options.out));
  }
}

}  // namespace twinrack::cli
