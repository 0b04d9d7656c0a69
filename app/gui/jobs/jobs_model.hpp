#pragma once

#include <QAbstractTableModel>

#include "app/gui/core/background.hpp"
#include "app/gui/core/view_state.hpp"

namespace twinrack::gui {

/// A row for each attempt. Filtering and sorting happen on another thread, so a million rows do not stop the window.
class JobsModel : public QAbstractTableModel {
  Q_OBJECT

public:
  enum Column {
    Id,
    Name,
    User,
    Account,
    Partition,
    Now,
    Submitted,
    Wait,
    Runtime,
    Cpus,
    Gpus,
    Memory,
    Used,
    Outcome,
    ColumnCount
  };
  enum class Scope : std::uint8_t { All, Pending, Running };

  explicit JobsModel(ViewState& state);

  /// Each word must be in a job's id, name, user, account, partition, QOS, outcome or last reason.
  void filter(const QString& words, Scope scope);
  void sort(int column, Qt::SortOrder order) override;
  /// Takes in a new run, or a new moment if the rows depend on it.
  void refresh();

  AttemptId attempt_in(int row) const { return run_ == state_.run() ? rows_[row] : no_attempt; }
  /// -1 if it has none.
  int row_of(AttemptId attempt) const;
  /// As a part of the table's width.
  static double width_of(int column);

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }
  int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
  struct Query {
    std::vector<std::string> words;
    Scope scope = Scope::All;
    int column = Submitted;
    bool descending = false;
    Seconds now;
  };

  static std::vector<AttemptId> rows_for(const RunData& data, const Query& query);

  ViewState& state_;
  Query query_;
  bool query_changed_ = true;
  SharedRun run_;  ///< The one that `rows_` are of.
  std::vector<AttemptId> rows_;
  LatestTask task_;
};

}  // namespace twinrack::gui
