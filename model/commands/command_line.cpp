#include "model/commands/command_line.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace twinrack {
namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

class ArgumentReader {
public:
  ArgumentReader(std::span<const std::string> words, std::span<const OptionSpec> known)
      : words_(words), known_(known) {}

  Arguments read(Operands operands) {
    bool options_ended = false;
    while (const auto word = next_word()) {
      if (options_ended || word->size() < 2 || word->front() != '-') {
        result_.operands.push_back(*word);
        options_ended = options_ended || operands == Operands::EndOptions;
      } else if (*word == "--") {
        options_ended = true;
      } else if (word->starts_with("--")) {
        read_long(*word);
      } else {
        read_letters(*word);
      }
    }
    return std::move(result_);
  }

private:
  std::optional<std::string> next_word() {
    if (next_ == words_.size()) return std::nullopt;
    return words_[next_++];
  }

  const OptionSpec& find_long(std::string_view name, std::string_view word) const {
    std::vector<const OptionSpec*> matches;
    for (const OptionSpec& spec : known_) {
      if (spec.name.empty() || !spec.name.starts_with(name)) continue;
      if (spec.name == name) return spec;
      const bool is_alias = !matches.empty() && spec.letter != 0 && spec.letter == matches.front()->letter;
      if (!is_alias) matches.push_back(&spec);
    }
    if (matches.empty()) throw CommandError(fmt::format("unrecognized option '{}'", word));
    if (matches.size() == 1) return *matches.front();
    std::string message = fmt::format("option '{}' is ambiguous; possibilities:", word);
    for (const OptionSpec* match : matches) message += fmt::format(" '--{}'", match->name);
    throw CommandError(message);
  }

  void read_long(std::string_view word) {
    const std::size_t equals = word.find('=');
    const OptionSpec& spec = find_long(word.substr(0, equals).substr(2), word);
    std::optional<std::string> value;
    if (equals != std::string_view::npos) {
      if (spec.takes == Takes::Nothing) {
        throw CommandError(fmt::format("option '--{}' doesn't allow an argument", spec.name));
      }
      value = word.substr(equals + 1);
    } else if (spec.takes == Takes::Value) {
      value = next_word();
      if (!value) throw CommandError(fmt::format("option '--{}' requires an argument", spec.name));
    }
    result_.options.push_back({spec, std::move(value)});
  }

  void read_letters(std::string_view word) {
    for (std::size_t i = 1; i < word.size(); ++i) {
      const auto spec = std::ranges::find(known_, word[i], &OptionSpec::letter);
      if (spec == known_.end() || word[i] == 0) {
        // Half of a UTF-8 character would not be text.
        const bool is_ascii = static_cast<unsigned char>(word[i]) < 0x80;
        throw CommandError(fmt::format("invalid option -- '{}'", word.substr(i, is_ascii ? 1 : word.size())));
      }
      if (spec->takes == Takes::Nothing) {
        result_.options.push_back({*spec});
        continue;
      }
      std::optional<std::string> value;
      if (i + 1 < word.size()) {
        value = word.substr(i + 1);
      } else if (spec->takes == Takes::Value) {
        value = next_word();
        if (!value) throw CommandError(fmt::format("option requires an argument -- '{}'", word[i]));
      }
      result_.options.push_back({*spec, std::move(value)});
      return;
    }
  }

  std::span<const std::string> words_;
  std::span<const OptionSpec> known_;
  std::size_t next_ = 0;
  Arguments result_;
};

}  // namespace

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=.,:/@%").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + '\'';
}

std::string quoted_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

Words split_words(std::string_view line, Comments comments) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0) {
      if (c == '#' && (!in_word || comments == Comments::Anywhere)) {
        i = std::min(line.find('\n', i), line.size()) - 1;
        continue;
      }
      if (line.substr(i, 2) == "\\\n") {
        ++i;
        continue;
      }
      if (is_space(c)) {
        in_word = false;
        continue;
      }
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == '\\' && quote != '\'') {
      if (++i < line.size()) words.back() += line[i];
    } else if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote != 0 ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw CommandError(fmt::format("Unmatched `{}` in [{}]", quote, line));
  return words;
}

std::optional<std::string> Arguments::last(std::string_view name) const {
  const auto found =
      std::find_if(options.rbegin(), options.rend(), [&](const GivenOption& one) { return one.spec.name == name; });
  return found == options.rend() ? std::nullopt : std::optional(found->value.value_or(""));
}

Arguments parse_arguments(std::span<const std::string> words, std::span<const OptionSpec> known, Operands operands) {
  return ArgumentReader(words, known).read(operands);
}

}  // namespace twinrack
