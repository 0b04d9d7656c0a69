#pragma once

#include <string>
#include <vector>

#include "model/base/input_error.hpp"

namespace twinrack {

/// A tree of settings that remembers where each came from. Platform YAML, slurm.conf and scontrol listings are all
/// read into one of these, so that `--set`, checking and saving are each written once.
struct Document {
  enum class Kind { Null, Scalar, List, Map };

  Kind kind = Kind::Null;
  std::string key;  ///< Its key in the parent map.
  std::string scalar;
  std::vector<Document> children;
  Location where;
};

}  // namespace twinrack
