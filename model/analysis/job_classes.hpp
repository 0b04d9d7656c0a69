#pragma once

#include <array>
#include <string_view>

#include "model/scheduler/history.hpp"

namespace twinrack {

/// Classes sort in the order that they are shown.
struct JobClass {
  int rank = 0;
  std::string_view name;

  auto operator<=>(const JobClass&) const = default;
};

/// One way to split jobs into classes.
struct Classifier {
  std::string_view by;     ///< For programs: "gpu_use".
  std::string_view words;  ///< "GPU use"
  JobClass (*class_of)(const Attempt&);
};

/// By partition, size, time limit and GPU use.
extern const std::array<Classifier, 4> classifiers;
/// By account and by user.
extern const std::array<Classifier, 2> owner_classifiers;

}  // namespace twinrack
