#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/formats/field.hpp"

namespace twinrack {

/// Gathers what affects scheduling but is not modelled, into one line for each subject however many items it has.
class Unmodelled {
public:
  /// For "not modelled: SUBJECT ITEM, ITEM (INSTEAD)". `instead` says what the simulation does.
  void add(std::string_view subject, std::string_view item, std::string_view instead);
  void report(std::vector<std::string>& notes) const;

private:
  struct Line {
    std::string subject, instead;
    std::vector<std::string> items;  ///< The first few.
    bool has_more = false;
  };

  std::vector<Line> lines_;
  std::map<std::pair<std::string, std::string>, std::size_t> index_;
};

/// A message without the long list of choices that a suggestion may end in, so that it fits a note's one line.
std::string_view without_choices(std::string_view message);

/// What the readers of a platform's sections share.
struct Reading {
  std::vector<std::string>& notes;
  /// `defaults: slurm`: what is left out is as Slurm leaves it.
  bool slurm_defaults = false;
  Unmodelled unmodelled;
  std::set<std::string> faults;  ///< Each is noted once.

  /// For a fault that Slurm logs and then passes over. In a site's own files it is a note that ends with what Slurm
  /// does `instead`. In a platform YAML or a --set, it is an error.
  void complain(const Field& field, std::string_view fault, std::string_view instead);
};

}  // namespace twinrack
