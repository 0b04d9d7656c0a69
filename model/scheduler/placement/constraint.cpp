#include "model/scheduler/placement/constraint.hpp"

#include <algorithm>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

using Groups = std::vector<bool>;

void combine(Groups& groups, const Groups& other, bool either) {
  for (std::size_t i = 0; i < groups.size(); ++i) groups[i] = either ? groups[i] || other[i] : groups[i] && other[i];
}

/// As in Slurm, & and | have no precedence: they apply from left to right.
class ConstraintReader {
public:
  ConstraintReader(std::string_view text, const Cluster& cluster) : rest_(text), cluster_(cluster) {}

  std::optional<Constraint> read() {
    const Groups groups = sequence(0, false);
    if (failed_ || !rest_.empty()) return std::nullopt;
    if (result_.choices.empty() || result_.has_counts) result_.choices = {groups};
    for (Groups& choice : result_.choices) combine(choice, groups, false);
    return result_;
  }

private:
  bool accept(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view word() {
    const std::string_view text = rest_.substr(0, rest_.find_first_of("&|,*()[]"));
    rest_.remove_prefix(text.size());
    return text;
  }

  Groups sequence(int depth, bool in_brackets) {
    Groups groups = term(depth);
    std::vector<Groups> terms{groups};
    bool has_either = false;
    while (!failed_) {
      const bool either = accept('|');
      if (!either && !accept('&') && !accept(',')) break;
      has_either |= either;
      terms.push_back(term(depth));
      combine(groups, terms.back(), either || result_.has_counts);
    }
    if (in_brackets && has_either) result_.choices = terms;
    return groups;
  }

  Groups term(int depth) {
    constexpr int deepest = 2;  // Parentheses within brackets.
    Groups groups;
    if (depth < deepest && accept('(')) {
      groups = sequence(deepest, false);
      failed_ |= !accept(')');
    } else if (depth == 0 && accept('[')) {
      groups = sequence(1, true);
      failed_ |= !accept(']');
    } else {
      groups = with_feature(word());
    }
    if (accept('*')) {
      failed_ |= to_number<int>(word()).value_or(0) <= 0;
      result_.has_counts = true;
    }
    return groups;
  }

  Groups with_feature(std::string_view name) {
    Groups groups;
    for (const NodeGroup& group : cluster_.groups) {
      groups.push_back(std::ranges::any_of(group.features, [&](Symbol feature) { return feature.str() == name; }));
    }
    failed_ |= std::find(groups.begin(), groups.end(), true) == groups.end();
    return groups;
  }

  std::string_view rest_;
  const Cluster& cluster_;
  Constraint result_;
  bool failed_ = false;
};

}  // namespace

std::optional<Constraint> evaluate_constraint(std::string_view text, const Cluster& cluster) {
  if (text.empty()) return Constraint{{Groups(cluster.groups.size(), true)}};
  return ConstraintReader(text, cluster).read();
}

}  // namespace twinrack
