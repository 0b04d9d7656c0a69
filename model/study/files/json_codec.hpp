#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <nlohmann/json.hpp>

#include "model/base/units.hpp"
#include "model/formats/results_json.hpp"
#include "model/study/estimate.hpp"

/// JSON for any struct that has a function `fields(visit, value)`, which calls `visit(KEY, member)` for each member.
/// So its keys are written down once, for both directions.
namespace twinrack::study {

/// What `fields` is given, so that it is found in this namespace whatever the struct's.
template <class Action>
struct Visitor {
  Action action;

  void operator()(const char* key, auto& member) { action(key, member); }
};

template <class Value>
Json encode(const Value& value) {
  if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    return value;
  } else if constexpr (std::is_same_v<Value, Seconds>) {
    return value.value;
  } else if constexpr (std::is_enum_v<Value>) {
    return to_string(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? encode(*value) : Json();
  } else if constexpr (requires { value.begin(); }) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(encode(item));
    return list;
  } else {
    Json object = Json::object();
    const auto put = [&](const char* key, const auto& member) { object[key] = encode(member); };
    fields(Visitor<decltype(put)>{put}, const_cast<Value&>(value));
    return object;
  }
}

/// Throws Json::exception if a key is missing or of another type.
template <class Value>
void decode(const Json& json, Value& value) {
  if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    json.get_to(value);
  } else if constexpr (std::is_same_v<Value, Seconds>) {
    json.get_to(value.value);
  } else if constexpr (std::is_same_v<Value, Verdict>) {
    for (const Verdict verdict : {Verdict::Better, Verdict::Worse}) {
      if (json.get<std::string>() == to_string(verdict)) value = verdict;
    }
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) decode(json, value.emplace());
  } else if constexpr (requires { value.begin(); }) {
    for (const Json& item : json) decode(item, value.emplace_back());
  } else {
    const auto get = [&](const char* key, auto& member) { decode(json.at(key), member); };
    fields(Visitor<decltype(get)>{get}, value);
  }
}

}  // namespace twinrack::study
