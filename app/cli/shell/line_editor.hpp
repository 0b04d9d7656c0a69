#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace twinrack::cli {

/// libedit, on standard input and output. The history is kept in memory only.
class LineEditor {
public:
  struct Line {
    std::string text;
    bool is_end = false;          ///< Ctrl-D
    bool is_interrupted = false;  ///< Ctrl-C
  };
  /// Gives the words that could replace the last word of a line.
  using Completer = std::function<std::vector<std::string>(std::string_view line)>;

  explicit LineEditor(Completer completer);
  ~LineEditor();

  /// `start` stands on the line already.
  Line read(const std::string& prompt, const std::string& start = "");
  void remember(const std::string& line);

private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace twinrack::cli
