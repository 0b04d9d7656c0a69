#include "model/report/anonymise.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <unordered_map>

#include "model/base/pseudonyms.hpp"

namespace twinrack::report {
namespace {

class Scrubber {
public:
  Scrubber(const std::vector<std::string>& users, const std::vector<std::string>& accounts) {
    for (const std::string& name : users) add(owner_text("user", name), users_);
    for (const std::string& name : accounts) add(owner_text("account", name), accounts_);
  }

  void operator()(std::string& text) {
    std::string clean;
    for (std::size_t at = 0; at < text.size();) {
      const auto length =
          !is_boundary(text, at) ? lengths_.end() : std::ranges::find_if(lengths_, [&](std::size_t size) {
            return at + size <= text.size() && is_boundary(text, at + size) && names_.contains(text.substr(at, size));
          });
      if (length == lengths_.end()) {
        clean += text[at++];
        continue;
      }
      const std::string name = text.substr(at, *length);
      clean += (*names_.at(name))(Symbol(name)).str();
      at += *length;
    }
    text = std::move(clean);
  }

  template <class Item>
  void operator()(std::vector<Item>& items) {
    for (Item& item : items) (*this)(item);
  }
  template <class... Kind>
  void operator()(std::variant<Kind...>& block) {
    std::visit(*this, block);
  }
  void operator()(Report& it) { all(it.subtitle, it.headline, it.answer, it.caution, it.figures, it.sections); }
  void operator()(KeyFigure& it) { all(it.label, it.value, it.remark); }
  void operator()(Section& it) { all(it.blocks); }
  void operator()(Paragraph& it) { all(it.text); }
  void operator()(List& it) { all(it.items); }
  void operator()(Table& it) { all(it.columns, it.rows, it.note); }
  void operator()(Table::Row& it) { all(it.cells); }
  void operator()(Chart& it) { all(it.title, it.content); }
  void operator()(RowChart& it) { all(it.axis.label, it.rows); }
  void operator()(RowChart::Row& it) { all(it.label); }
  void operator()(XyChart& it) { all(it.x.label, it.y.label, it.series); }
  void operator()(XyChart::Series& it) { all(it.name, it.points); }
  void operator()(XyChart::Point& it) { all(it.label, it.hint); }

private:
  void all(auto&... parts) { ((*this)(parts), ...); }

  void add(const std::string& name, Pseudonyms& pseudonyms) {
    // "user" is what a scene calls the owner of a job that names none.
    if (name.empty() || name == "user") return;
    names_.try_emplace(name, &pseudonyms);
    lengths_.insert(name.size());
  }

  static bool is_boundary(std::string_view text, std::size_t at) {
    const auto is_letter = [&](std::size_t i) { return std::isalnum(static_cast<unsigned char>(text[i])) != 0; };
    return at == 0 || at == text.size() || !is_letter(at - 1) || !is_letter(at);
  }

  Pseudonyms users_{"user"}, accounts_{"account"};
  std::unordered_map<std::string, Pseudonyms*> names_;
  std::set<std::size_t, std::greater<>> lengths_;
};

}  // namespace

std::string owner_text(std::string_view kind, std::string_view name) {
  const bool is_number = !name.empty() && name.find_first_not_of("0123456789") == std::string_view::npos;
  return (is_number ? std::string(kind) + ' ' : "") + std::string(name);
}

void anonymise(Report& report, const std::vector<std::string>& users, const std::vector<std::string>& accounts) {
  Scrubber(users, accounts)(report);
  report.title = report.kind == "plan" ? "Capacity plan" : "Cluster " + report.kind;
  report.subtitle += report.subtitle.empty() ? "Names are anonymised" : " · names are anonymised";
}

}  // namespace twinrack::report
