#include "model/study/files/price_reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/scene_source.hpp"
#include "model/formats/text_file.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack::study {
namespace {

std::optional<double> parse_money(std::string_view text) {
  // Half of Europe writes fourteen thousand as 14.000.
  const std::size_t point = text.find('.');
  if (point != std::string_view::npos && text.size() - point == 4) return std::nullopt;
  std::string digits(text);
  std::erase_if(digits, [](char c) { return c == ' ' || c == '_'; });
  const std::optional<double> amount = to_number<double>(digits);
  return amount && *amount >= 0 && *amount <= 1e15 ? amount : std::nullopt;
}

void read_node_item(const Field& entry, Item& item) {
  const Field nodes = entry["nodes"];
  const Field figures = nodes.is_map() ? nodes : entry["with"];
  if (nodes.is_map() && entry["with"])
    entry["with"].fail("`with` changes a copy of an existing group; put these under `nodes`");
  if (!nodes.is_map()) item.group = *nodes.text();
  item.kind = figures || entry["partitions"] ? Item::Kind::NodeType : Item::Kind::Nodes;
  for (const char* key : {"count", "names"}) {
    if (figures[key]) figures[key].fail("the plan decides how many to buy; limit that with `most`");
  }
  item.figures = figures ? figures.document() : Document::map();
  item.partitions = entry["partitions"].words();
}

Item read_item(const Field& entry) {
  const auto kinds = {"nodes", "gpus", "memory", "set"};
  entry.allow_only({"price", "most", "step", "power", "nodes", "with", "partitions", "gpus", "memory", "size", "set"});
  if (std::ranges::count_if(kinds, [&](const char* key) { return static_cast<bool>(entry[key]); }) != 1) {
    entry.fail("say what this buys, with one of `nodes`, `gpus`, `memory` and `set`");
  }
  for (const auto& [key, kind] : {std::pair{"with", "nodes"}, {"partitions", "nodes"}, {"size", "memory"}}) {
    if (entry[key] && !entry[kind]) entry[key].fail(fmt::format("this goes with `{}`", kind));
  }
  const int limit = entry["set"] ? 1 : 100'000;
  Item item{.name = entry.key(),
            .where = entry.where(),
            .price = *read_money(entry["price"].required()),
            .step = entry["step"].integer(1, limit).value_or(1),
            .power = entry["power"].parsed(parse_power, "a power with its unit, such as 800W").value_or(Watts{})};
  item.most = entry["most"].integer(0, limit);
  if (item.most > 0 && item.most < item.step) {
    entry["most"].fail(
        fmt::format("this is below the `step` of {}, so none could be bought; it counts single ones", item.step));
  }
  if (entry["nodes"]) read_node_item(entry, item);
  if (entry["gpus"]) {
    item.kind = Item::Kind::Gpus;
    item.group = *entry["gpus"].text();
  }
  if (entry["memory"]) {
    item.kind = Item::Kind::Memory;
    item.group = *entry["memory"].text();
    item.size = *entry["size"].required().memory();
  }
  for_each_setting(entry["set"], [&](const std::string& key, const Field& value) {
    item.settings.push_back(fmt::format("{}={}", key, to_yaml_line(value.document())));
  });
  return item;
}

PriceList read_list(const Field& prices) {
  prices.allow_only({"format", "currency", "example", "electricity", "pue", "lifetime", "items"});
  prices["format"].integer(1, 1);
  PriceList list{.currency = prices["currency"].text().value_or(""),
                 .is_example = prices["example"].boolean().value_or(false),
                 .price_per_kwh = prices["electricity"].number(0, 1e6),
                 .pue = prices["pue"].number(1, 10).value_or(1)};
  list.lifetime_years = prices["lifetime"].number(0, 100).value_or(list.lifetime_years);
  constexpr std::size_t most_items = 100;
  if (prices["items"].entries().size() > most_items)
    prices["items"].fail("a price list may have at most " + counted(most_items, "item"));
  for (const Field& entry : prices["items"].entries()) list.items.push_back(read_item(entry));
  return list;
}

}  // namespace

PriceList read_prices(const Field& prices, const std::filesystem::path& folder) {
  if (!prices.is_scalar()) return read_list(prices);
  const std::filesystem::path file = folder / *prices.text();
  if (std::error_code unreadable; !exists(file, unreadable)) {
    prices.fail(fmt::format("no such file: {}; a path is relative to the study's folder", file.string()));
  }
  const Document document = parse_yaml(read_text_file(file).text, Symbol(file.string()));
  PriceList list = read_list(Field(document));
  if (list.items.empty())
    throw InputError({Symbol(file.string())}, "this price list has no `items`; add some, or leave `prices` out");
  return list;
}

std::optional<double> read_money(const Field& amount) {
  return amount.parsed(parse_money,
                       "an amount in plain digits, such as 14000, with no currency and no mark between thousands");
}

}  // namespace twinrack::study
