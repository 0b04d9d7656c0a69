#include "model/formats/yaml.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <unordered_set>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "model/base/text.hpp"
#include "model/formats/text_file.hpp"

namespace twinrack {
namespace {

constexpr std::size_t largest_yaml = 16 << 20;
constexpr std::size_t most_values = 1'000'000;
constexpr std::size_t most_levels = 64;

[[noreturn]] void refuse_size(Location where) {
  throw InputError(where, fmt::format("this is past the limit for YAML of {} MB and {}, counting what aliases repeat; "
                                      "give long lists of jobs as a log instead",
                                      largest_yaml >> 20, counted(most_values, "value")));
}

[[noreturn]] void refuse_depth(Location where) {
  throw InputError(where,
                   fmt::format("lists and maps are nested more than {} deep; look for a missing bracket", most_levels));
}

/// yaml-cpp scans all of a bracketed collection before it reports any of it, so what would flood it is counted first.
void check_size(std::string_view text, Location where) {
  constexpr std::ptrdiff_t most_unclosed = 10'000;
  if (text.size() > largest_yaml) refuse_size(where);
  std::size_t separators = 0;
  std::ptrdiff_t unclosed = 0;
  for (const char c : text) {
    if ((c == ',' || c == '\n') && ++separators > most_values) refuse_size(where);
    if ((c == '[' || c == '{') && ++unclosed > most_unclosed) refuse_depth(where);
    if ((c == ']' || c == '}') && unclosed > 0) --unclosed;
  }
}

/// Builds the Document from the parser's events, which keeps aliases countable.
class Builder final : public YAML::EventHandler {
public:
  Builder(Symbol file, bool with_lines) : file_(file), with_lines_(with_lines) { root_.where = {file}; }

  Document take() { return std::move(root_); }
  Location at(const YAML::Mark& mark) const { return {file_, with_lines_ ? mark.line + 1 : 0}; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { finish({.where = at(mark)}, anchor); }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    if (text == "<<" && tag == "?" && !open_.empty() && !open_.back().key) open_.back().merging = true;
    finish(Document::of(text, at(mark)), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw InputError(at(mark), "this alias is inside the value it stands for; remove it");
    count_copy(found->second, open_.size(), at(mark));
    finish(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Document::list(at(mark)), anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Document::map(at(mark)), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

private:
  struct Collection {
    Document value;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Document> key;  ///< Waiting for its value.
    std::unordered_set<std::string> keys;
    bool merging = false;
    std::vector<Document> merged;  ///< The maps given to "<<".
  };

  void count(const Document& value, Location where) {
    bytes_ += value.key.size() + value.scalar.size();
    if (++values_ > 2 * most_values || bytes_ > 2 * largest_yaml) refuse_size(where);
  }

  void count_copy(const Document& value, std::size_t level, Location where) {
    if (level > most_levels) refuse_depth(where);
    count(value, where);
    for (const Document& child : value.children) count_copy(child, level + 1, where);
  }

  void open(Document value, YAML::anchor_t anchor) {
    if (open_.size() == most_levels) refuse_depth(value.where);
    open_.push_back({std::move(value), anchor});
  }

  void close() {
    Collection closed = std::move(open_.back());
    open_.pop_back();
    for (Document& map : closed.merged) {
      if (map.kind != Document::Kind::Map) throw InputError(map.where, "'<<' takes a map, or a list of maps");
      for (Document& entry : map.children) {
        if (closed.keys.insert(entry.key).second) closed.value.children.push_back(std::move(entry));
      }
    }
    finish(std::move(closed.value), closed.anchor);
  }

  void finish(Document value, YAML::anchor_t anchor) {
    count(value, value.where);
    if (anchor != YAML::NullAnchor) {
      count_copy(value, 0, value.where);
      anchors_[anchor] = value;
    }
    if (open_.empty()) {
      if (value.kind == Document::Kind::Null) return;
      if (root_.kind != Document::Kind::Null)
        throw InputError(value.where, "a second YAML document starts here; remove the '---' before it");
      root_ = std::move(value);
    } else if (open_.back().value.kind == Document::Kind::List) {
      open_.back().value.children.push_back(std::move(value));
    } else {
      add_to_map(open_.back(), std::move(value));
    }
  }

  static void add_to_map(Collection& map, Document value) {
    if (!map.key) {
      if (value.kind != Document::Kind::Scalar)
        throw InputError(value.where, "a key must be plain text; put quotes round text that holds { } or [ ]");
      map.key = std::move(value);
      return;
    }
    const Document key = *std::exchange(map.key, std::nullopt);
    value.where = key.where;
    if (!std::exchange(map.merging, false)) {
      if (!map.keys.insert(key.scalar).second) {
        throw InputError(key.where, fmt::format("the key '{}' is given twice; keep one", key.scalar));
      }
      map.value.add(key.scalar, std::move(value));
    } else if (value.kind == Document::Kind::List) {
      std::ranges::move(value.children, std::back_inserter(map.merged));
    } else {
      map.merged.push_back(std::move(value));
    }
  }

  Symbol file_;
  bool with_lines_;
  Document root_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Document> anchors_;
  std::size_t values_ = 0, bytes_ = 0;  ///< Keys and copies are counted too, so twice the limits are allowed.
};

/// For a syntax error at line `number`. The parser often notices one a line late.
std::string_view remedy_for(std::string_view text, int number, bool is_file) {
  std::string_view remedy =
      "indent with spaces, close each bracket and quote, and put quotes round text that holds ': ', '{' or '['";
  for_each_line(text, [&](std::string_view line, int at) {
    if (at != number && at != number - 1) return;
    if (is_file && at == number && line.end() == text.end())
      remedy =
          "the file stops in the middle of this line, so it may be cut short; if not, close each bracket and quote";
    if (line.find('\t') < line.find_first_not_of(" \t")) remedy = "it is indented with a tab; use spaces";
    if (line.find("\u00A0") != std::string_view::npos) remedy = "it has a no-break space; type a plain one";
  });
  return remedy;
}

Document parse(std::string_view text, Symbol file, bool with_lines) {
  check_size(text, {file});
  Builder builder(file, with_lines);
  std::istringstream stream{std::string(text)};
  try {
    YAML::Parser parser(stream);
    // yaml-cpp 0.7 reports empty documents without end when it meets a stray comma.
    constexpr int most_documents = 4;
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == most_documents)
        throw InputError({file}, "this is not valid YAML: look for a stray ',' or '---'");
    }
  } catch (const YAML::Exception& error) {
    throw InputError(builder.at(error.mark), fmt::format("this is not valid YAML ({}); {}", error.msg,
                                                         remedy_for(text, error.mark.line + 1, with_lines)));
  }
  return builder.take();
}

/// Quotes all but the plainest text, so that nothing a user wrote is read back as syntax.
void emit_text(YAML::Emitter& out, const std::string& text) {
  const auto alphanumeric = [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  const auto harmless = [&](char c) {
    return alphanumeric(c) || std::string_view("_-./+=").find(c) != std::string_view::npos;
  };
  if (text.empty() || !alphanumeric(text.front()) || !std::ranges::all_of(text, harmless)) out << YAML::DoubleQuoted;
  out << text;
}

void emit(YAML::Emitter& out, const Document& document) {
  switch (document.kind) {
    case Document::Kind::Null: out << YAML::Null; break;
    case Document::Kind::Scalar: emit_text(out, document.scalar); break;
    case Document::Kind::List:
      if (std::ranges::all_of(document.children,
                              [](const Document& item) { return item.kind == Document::Kind::Scalar; }))
        out << YAML::Flow;
      out << YAML::BeginSeq;
      for (const Document& item : document.children) emit(out, item);
      out << YAML::EndSeq;
      break;
    case Document::Kind::Map:
      if (document.children.empty()) out << YAML::Flow;
      out << YAML::BeginMap;
      for (const Document& entry : document.children) {
        emit_text(out << YAML::Key, entry.key);
        emit(out << YAML::Value, entry);
      }
      out << YAML::EndMap;
      break;
  }
}

}  // namespace

Document parse_yaml(std::string_view text, Symbol file) { return parse(text, file, true); }

Document parse_option_value(std::string_view key, std::string_view value) {
  return parse(value, Symbol(fmt::format("--set {}={}", key, value)), false);
}

std::string to_yaml_line(const Document& document) {
  YAML::Emitter out;
  out.SetMapFormat(YAML::Flow);
  out.SetSeqFormat(YAML::Flow);
  emit(out, document);
  return {out.c_str(), out.size()};
}

std::string to_yaml(const Document& document) {
  YAML::Emitter out;
  emit(out, document);
  return std::string(out.c_str(), out.size()) + '\n';
}

}  // namespace twinrack
