#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/formats/logs/log_lines.hpp"
#include "model/formats/logs/sacct_columns.hpp"

namespace twinrack::sacct {

using Cells = std::vector<std::string_view>;
/// A line is cut into no more cells than this: sacct has some 120 columns, and a host list adds a cell with each comma.
inline constexpr std::size_t max_cells = 4'096;

/// How a table of sacct's output is laid out.
struct Layout {
  std::vector<Column> columns;
  std::string delimiter;               ///< " " for any run of spaces.
  std::vector<std::size_t> cell_ends;  ///< For fixed width.
  std::string_view header;             ///< Empty if the columns were named by the user.
  Lines body;

  ColumnSet present() const;
  /// For people: "sacct -P".
  std::string description() const;
  /// Whether a spreadsheet may have saved it, quoting cells and dropping the empty ones that end a row.
  bool may_be_resaved() const;

  /// Cuts at every delimiter, or at the fixed widths.
  void split(std::string_view line, Cells& cells) const;
  /// The same, but a cell in double quotes is one cell. Those that hold a quote themselves are kept in `storage`.
  void split_quoted(std::string_view line, Cells& cells, std::deque<std::string>& storage) const;
};

/// Finds the header, which may stand below a title.
std::optional<Layout> layout_from_header(std::string_view text);
/// For a table without a header. Nothing if its rows do not have as many cells as there are `names`.
std::optional<Layout> layout_from_names(std::string_view text, const std::vector<std::string>& names);
/// The number of cells in the first row, if `text` looks like sacct's output without a header.
std::optional<std::size_t> cells_in_headerless_row(std::string_view text);

}  // namespace twinrack::sacct
