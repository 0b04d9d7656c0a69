#include "model/commands/scripts/syntax.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

constexpr int deepest_nesting = 32;

struct StillOpen : std::exception {
  explicit StillOpen(std::string_view closer = "") : awaited(closer) {}
  std::string awaited;
};

std::size_t closing_within(std::string_view text, std::size_t open, int depth) {
  if (depth > deepest_nesting) throw CommandError("quotes and brackets are nested too deeply");
  if (text[open] == '\'' || text[open] == '`') return text.find(text[open], open + 1);
  if (text[open] == '$') ++open;
  const char close = text[open] == '(' ? ')' : text[open] == '{' ? '}' : '"';
  for (std::size_t at = open + 1; at < text.size(); ++at) {
    if (text[at] == close) return at;
    if (text[at] == '\\') {
      ++at;
    } else if (opens_at(text, at, close == '"') || (close == ')' && text[at] == '(')) {
      at = closing_within(text, at, depth + 1);
      if (at == std::string_view::npos) break;
    }
  }
  return std::string_view::npos;
}

class StatementParser {
public:
  explicit StatementParser(std::string_view text) : text_(text) {}

  /// Up to one of the keywords in `ends`, which is left in `ended_by_`; with none, up to the end of the text.
  std::vector<Statement> list(std::string_view ends = {}) {
    if (++depth_ > deepest_nesting) fail("loops are nested too deeply");
    std::vector<Statement> statements;
    for (auto joint = Statement::Joint::Always;;) {
      skip_blank_lines();
      if (at_ == text_.size() && (!ends.empty() || joint != Statement::Joint::Always))
        throw StillOpen(ends.substr(ends.rfind(' ') + 1));
      if (at_ == text_.size()) break;
      Statement statement{.joint = joint, .line = line()};
      if (!read_statement(statement, ends)) break;
      joint = take("&&")   ? Statement::Joint::IfOk
              : take("||") ? Statement::Joint::IfFailed
              : take("|")  ? Statement::Joint::Pipe
                           : Statement::Joint::Always;
      if (joint == Statement::Joint::Always && !take(";")) statement.in_background = take("&");
      statements.push_back(std::move(statement));
    }
    --depth_;
    return statements;
  }

private:
  int line() {
    lines_ += static_cast<int>(std::count(text_.begin() + std::exchange(counted_, at_), text_.begin() + at_, '\n'));
    return lines_;
  }
  [[noreturn]] void fail(std::string_view cause) { throw CommandError(fmt::format("line {}: {}", line(), cause)); }
  [[noreturn]] void unexpected(std::string_view token) {
    fail(fmt::format("syntax error near unexpected token `{}'", token.empty() || token == "\n" ? "newline" : token));
  }

  bool take(std::string_view token) {
    if (!text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }
  void skip_spaces() {
    while (take(" ") || take("\t") || take("\r")) continue;
    for (; take("\\\n"); at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size())) {
      if (at_ == text_.size()) throw StillOpen();
    }
    if (take("#")) at_ = std::min(text_.find('\n', at_), text_.size());
  }
  void skip_blank_lines() {
    for (skip_spaces(); take("\n"); skip_spaces()) at_ = std::max(at_, past_documents_);
  }

  /// Empty at an operator or a line's end.
  std::string word() {
    skip_spaces();
    const std::size_t begin = at_;
    for (; at_ < text_.size() && std::string_view(" \t\r\n;&|<>()").find(text_[at_]) == std::string_view::npos; ++at_) {
      if (text_.substr(at_) == "\\\n") throw StillOpen();
      if (text_[at_] == '\\' && at_ + 1 < text_.size()) {
        ++at_;
      } else if (opens_at(text_, at_)) {
        at_ = closing_of(text_, at_);
        if (at_ == std::string_view::npos) throw StillOpen();
      }
    }
    return std::string(text_.substr(begin, at_ - begin));
  }

  bool read_statement(Statement& statement, std::string_view ends) {
    const std::size_t begin = at_;
    const std::string first = word();
    if (const auto keywords = split(ends, " "); std::ranges::count(keywords, first) > 0) {
      ended_by_ = first;
      return false;
    }
    if (is_one_of(first, "do done then else elif fi")) unexpected(first);
    if (is_one_of(first, "while until case function select { [[")) {
      fail(fmt::format("twinrack's shell has no `{}`; it has `for` and `if [ ... ]`", first));
    }
    if (first == "for") {
      read_loop(statement);
    } else if (first == "if") {
      read_choice(statement);
    } else {
      at_ = begin;
    }
    read_words(statement);
    if (at_ == begin) unexpected(text_.substr(at_, 1));
    return true;
  }

  void read_words(Statement& statement) {
    for (;;) {
      skip_spaces();
      if (read_redirection(statement.redirections)) continue;
      std::string next = word();
      if (next.empty()) break;
      if (statement.kind != Statement::Kind::Command) unexpected(next);
      statement.words.push_back(std::move(next));
    }
    if (take("(") || take(")")) unexpected(text_.substr(at_ - 1, 1));
  }

  void read_loop(Statement& loop) {
    loop.kind = Statement::Kind::For;
    loop.words.push_back(word());
    if (loop.words.front().empty() || word() != "in") fail("twinrack's shell reads a loop as `for NAME in WORDS; do`");
    for (std::string value = word(); !value.empty(); value = word()) loop.words.push_back(value);
    take(";");
    if (!list("do").empty()) fail("syntax error: `do' is missing");
    loop.body = list("done");
  }

  void read_choice(Statement& choice) {
    if (++depth_ > deepest_nesting) fail("there are too many `elif`s");
    choice.kind = Statement::Kind::If;
    choice.condition = list("then");
    choice.body = list("elif else fi");
    if (ended_by_ == "elif") {
      read_choice(choice.otherwise.emplace_back(Statement{.line = line()}));
    } else if (ended_by_ == "else") {
      choice.otherwise = list("fi");
    }
    --depth_;
  }

  bool read_redirection(std::vector<Redirection>& all) {
    using Kind = Redirection::Kind;
    const bool both = take("&>");
    Redirection redirection;
    if (take("2>")) {
      redirection.stream = 2;
    } else if (take("<")) {
      redirection = {take("<") ? Kind::HereDocument : Kind::Read, 0};
    } else if (!both && !take("1>") && !take(">")) {
      return false;
    }
    if (redirection.stream != 0)
      redirection.kind = take(">") ? Kind::Append : take("&") ? Kind::Duplicate : Kind::Write;
    if (redirection.kind == Kind::HereDocument) take("-");
    redirection.word = word();
    if (redirection.word.empty()) unexpected(text_.substr(at_, 1));
    if (redirection.kind == Kind::HereDocument) read_document(redirection);
    all.push_back(std::move(redirection));
    if (both) all.push_back({Kind::Duplicate, 2, "1"});
    return true;
  }

  /// Its text lies below the line that is being read, and is skipped at that line's end.
  void read_document(Redirection& document) {
    const Words unquoted = split_words(document.word);
    const std::string last = unquoted.empty() ? "" : unquoted.front();
    document.expands = last == document.word;
    document.word.clear();
    for (std::size_t end = std::max(text_.find('\n', at_), past_documents_ - 1);;) {
      if (end >= text_.size() - 1) throw StillOpen(last);
      const std::size_t begin = end + 1;
      end = std::min(text_.find('\n', begin), text_.size());
      past_documents_ = std::min(end + 1, text_.size());
      const std::string_view content = text_.substr(begin, end - begin);
      if (trimmed(content) == last) return;
      document.word.append(content).push_back('\n');
    }
  }

  std::string_view text_;
  std::size_t at_ = 0, counted_ = 0, past_documents_ = 1;
  int lines_ = 1, depth_ = 0;
  std::string ended_by_;
};

}  // namespace

std::optional<std::vector<Statement>> parse_statements(std::string_view text, std::string* awaited) {
  try {
    return StatementParser(text).list();
  } catch (const StillOpen& open) {
    if (awaited != nullptr) *awaited = open.awaited;
    return std::nullopt;
  }
}

bool opens_at(std::string_view text, std::size_t at, bool in_double_quotes) {
  const std::string_view rest = text.substr(at);
  return rest.starts_with("$(") || rest.starts_with("${") || rest.starts_with('`') ||
         (!in_double_quotes && (rest.starts_with('"') || rest.starts_with('\'')));
}

std::size_t closing_of(std::string_view text, std::size_t open) { return closing_within(text, open, 0); }

}  // namespace twinrack
