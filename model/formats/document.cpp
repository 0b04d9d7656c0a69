#include "model/formats/document.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

constexpr std::ptrdiff_t longest_path = 32;

/// The first step of a path. A key may itself hold dots, as the partition "gpu.q" does.
std::string_view first_step(const Document& parent, std::string_view path) {
  for (std::size_t end = path.size(); end != std::string_view::npos && end > 0; end = path.rfind('.', end - 1)) {
    if (parent.find(path.substr(0, end)) != nullptr) return path.substr(0, end);
  }
  return path.substr(0, path.find('.'));
}

Document& list_item(Document& list, std::string_view step, Location where) {
  for (Document& item : list.children) {
    if (const Document* name = item.find("name"); name != nullptr && name->scalar == step) return item;
  }
  const auto index = to_number<std::size_t>(step);
  if (index && *index < list.children.size()) return list.children[*index];
  throw InputError(where, fmt::format("'{}' has no item '{}'; give the name of one of its {}, or its index from 0",
                                      list.key, step, counted(std::ssize(list.children), "item")));
}

}  // namespace

const Document* Document::find(std::string_view name) const {
  if (kind != Kind::Map) return nullptr;
  auto found = std::ranges::find(children, name, &Document::key);
  if (found == children.end()) {
    found = std::ranges::find_if(children, [&](const Document& child) { return equal_ignoring_case(child.key, name); });
  }
  return found == children.end() ? nullptr : &*found;
}

Document* Document::find(std::string_view name) { return const_cast<Document*>(std::as_const(*this).find(name)); }

Document& Document::set(std::string_view name, Document value) {
  Document* const old = find(name);
  if (old == nullptr) return add(name, std::move(value));
  value.key = old->key;
  return *old = std::move(value);
}

Document& Document::add(std::string_view name, Document value) {
  kind = Kind::Map;
  value.key = name;
  return children.emplace_back(std::move(value));
}

Document& Document::section(std::string_view name) {
  Document* const old = find(name);
  return old != nullptr && old->kind != Kind::Null ? *old : set(name, map(where));
}

void Document::erase(std::string_view name) {
  if (const Document* old = find(name)) children.erase(children.begin() + (old - children.data()));
}

void set_at_path(Document& root, std::string_view path, Document value) {
  const Location where = value.where;
  if (path.empty() || path.starts_with('.') || path.ends_with('.') || path.find("..") != std::string_view::npos ||
      std::ranges::count(path, '.') >= longest_path) {
    throw InputError(where, "the key is not a path of names joined by dots, such as nodes.n.count");
  }
  Document* at = &root;
  while (!path.empty()) {
    const std::string_view step = first_step(*at, path);
    path.remove_prefix(std::min(step.size() + 1, path.size()));
    if (at->kind == Document::Kind::Scalar) {
      throw InputError(where,
                       fmt::format("'{0}' is a single value, so it has no '{1}'; set '{0}' itself", at->key, step));
    }
    if (at->kind == Document::Kind::List) {
      at = &list_item(*at, step, where);
    } else {
      Document* const child = at->find(step);
      at = child != nullptr ? child : &at->add(step, {.where = where});
    }
  }
  value.key = at->key;
  *at = std::move(value);
}

}  // namespace twinrack
