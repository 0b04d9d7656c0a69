#pragma once

#include <string>
#include <vector>

#include "model/analysis/explanation.hpp"

namespace twinrack {

struct Paragraph {
  struct Line {
    std::string label, text;
  };

  std::string heading;
  std::vector<Line> lines;
};

/// An explanation in words, for `twinrack explain` and the window's inspector alike. The first is only the job's name.
std::vector<Paragraph> paragraphs_of(const Run& run, const Explanation& explanation);

}  // namespace twinrack
