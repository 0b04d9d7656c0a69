#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/analysis/summary.hpp"
#include "model/diagnosis/diagnosis.hpp"
#include "model/report/charts/chart.hpp"
#include "model/run/run.hpp"
#include "model/study/results.hpp"

/// A result arranged for a reader. All its text is plain; the HTML writer and the window give it a form.
namespace twinrack::report {

struct Paragraph {
  std::string text;
};

struct List {
  std::vector<std::string> items;
};

struct Table {
  enum class Tone : std::uint8_t { Plain, Strong, Heading };
  struct Row {
    std::vector<std::string> cells;  ///< May be short.
    Tone tone = Tone::Plain;
  };
  std::vector<std::string> columns;
  std::vector<Row> rows;
  std::size_t text_columns = 1;  ///< The first so many hold words, and the rest figures.
  std::string note;
};

struct Section {
  std::string title;
  std::vector<std::variant<Paragraph, List, Table, Chart>> blocks;
};

struct KeyFigure {
  std::string label, value, remark;
};

struct Report {
  std::string kind;  ///< "run", "comparison", "sweep" or "plan".
  std::string title, subtitle;
  std::string headline, answer;
  std::string caution;  ///< How far to trust the answer.
  std::vector<KeyFigure> figures;
  std::vector<Section> sections;
};

struct Options {
  /// Of a kWh. Where one is not given, an example is used and marked as one.
  std::optional<double> price, grams_of_co2;
  std::optional<double> pue;  ///< What the site draws for each watt of the nodes.
  std::string currency;
  bool anonymise = false;
  bool price_is_example = false;  ///< Though it is given.
};

Report report_of(const Run& run, const Options& options);
/// For a caller who has the run's summary and diagnosis already.
Report report_of(const Run& run, const Summary& summary, const Diagnosis& diagnosis, const Options& options);
Report report_of(const study::Comparison& comparison, const Options& options);
Report report_of(const study::Sweep& sweep, const Options& options);
Report report_of(const study::Plan& plan, const Options& options);

}  // namespace twinrack::report
