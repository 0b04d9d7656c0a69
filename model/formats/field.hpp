#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/base/units.hpp"
#include "model/formats/document.hpp"

namespace twinrack {

/// Reads a part of a Document as a typed value. The part may be missing or null: getters then give nothing. A value of
/// the wrong shape, unit or range throws InputError with the file, the line, the path and the remedy.
///
///   const Field group = Field(platform)["nodes"]["n"];
///   group.allow_only({"count", "memory"});
///   const int count = *group["count"].required().integer(0, 1000);
///   const Mebibytes memory = group["memory"].memory().value_or(Mebibytes{1024});
///
/// The Document must outlive it.
class Field {
public:
  /// `path` is what messages call it; nothing for the top of a file.
  explicit Field(const Document& document, std::string path = "")
      : document_(&document), path_(std::move(path)), where_(document.where) {}

  explicit operator bool() const { return document_->kind != Document::Kind::Null; }
  bool is_scalar() const { return document_->kind == Document::Kind::Scalar; }
  bool is_list() const { return document_->kind == Document::Kind::List; }
  bool is_map() const { return document_->kind == Document::Kind::Map; }
  const Document& document() const { return *document_; }
  const std::string& key() const { return document_->key; }
  const std::string& path() const { return path_; }
  /// Its parent's, if it is missing.
  Location where() const { return where_; }

  /// A map's entry, in any letter case.
  Field operator[](std::string_view name) const;
  std::vector<Field> entries() const;
  /// A list's items. Any other value is a list of one.
  std::vector<Field> items() const;
  /// Refuses any other key, and suggests the nearest of these.
  void allow_only(std::span<const std::string_view> known) const;
  void allow_only(std::initializer_list<std::string_view> known) const {
    allow_only(std::span(known.begin(), known.end()));
  }
  /// Refuses a missing value.
  Field required() const;

  std::optional<std::string> text() const;
  /// A list of scalars, or one scalar with commas between the words.
  std::vector<std::string> words() const;
  /// yes, no, true, false, on, off, 1 or 0.
  std::optional<bool> boolean() const;
  std::optional<int> integer(int least, int most) const;
  std::optional<std::int64_t> long_integer(std::int64_t least, std::int64_t most) const;
  std::optional<double> number(double least, double most) const;
  /// The index of its word among `choices`, in any letter case.
  std::optional<std::size_t> choice(std::initializer_list<std::string_view> choices) const;
  std::optional<Seconds> duration() const;
  std::optional<Mebibytes> memory() const;
  std::optional<Bytes> bytes() const;
  std::optional<BytesPerSecond> bandwidth() const;
  std::optional<FlopsPerSecond> speed() const;

  /// Through any parser that gives an optional. `expected` completes "it should be ...".
  template <class Parse>
  auto parsed(Parse parse, std::string_view expected) const -> decltype(parse(std::string_view())) {
    if (!*this) return std::nullopt;
    auto value = is_scalar() ? parse(std::string_view(document_->scalar)) : std::nullopt;
    if (!value) fail_expecting(expected);
    return value;
  }

  /// "FILE:LINE: PATH: MESSAGE"
  [[noreturn]] void fail(std::string_view message) const;
  /// "FILE:LINE: PATH is 'VALUE', but it should be EXPECTED"
  [[noreturn]] void fail_expecting(std::string_view expected) const;

private:
  Field child(const Document& document, std::string_view step) const;
  void require_map() const;

  const Document* document_;
  std::string path_;
  Location where_;
};

}  // namespace twinrack
