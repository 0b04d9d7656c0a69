#pragma once

#include <string>
#include <string_view>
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

  static Document of(std::string_view text, Location origin = {}) {
    return {.kind = Kind::Scalar, .scalar = std::string(text), .where = origin};
  }
  static Document map(Location origin = {}) { return {.kind = Kind::Map, .where = origin}; }
  static Document list(Location origin = {}) { return {.kind = Kind::List, .where = origin}; }

  /// A map's entry: the one spelt exactly so, or else one that differs only in letter case.
  const Document* find(std::string_view name) const;
  Document* find(std::string_view name);
  /// Replaces the entry that `find` gives, or adds one.
  Document& set(std::string_view name, Document value);
  /// Adds an entry without looking for one of the same name.
  Document& add(std::string_view name, Document value);
  /// The entry, which is added as an empty map if it is missing or null.
  Document& section(std::string_view name);
  void erase(std::string_view name);
};

/// Sets the value at a dotted path such as "nodes.n.count", adding the maps on the way. An item of a list is named by
/// its `name` or by its index from 0. Throws InputError if the path leads through a scalar or past the end of a list.
void set_at_path(Document& root, std::string_view path, Document value);

}  // namespace twinrack
