#pragma once

#include <map>

#include "tests/support/test_files.hpp"

namespace twinrack::test {

/// By relative name, a file's bytes or a link's target. A folder has an empty text.
using Tree = std::map<std::string, std::string>;

inline Tree tree_of(const std::filesystem::path& folder) {
  Tree tree;
  for (const std::filesystem::directory_entry& entry : std::filesystem::recursive_directory_iterator(folder)) {
    std::string& text = tree[entry.path().lexically_relative(folder)];
    if (!entry.is_directory()) text = entry.is_symlink() ? read_symlink(entry.path()).string() : contents(entry);
  }
  return tree;
}

}  // namespace twinrack::test
