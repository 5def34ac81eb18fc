// A type's JSON form is one function, `describe(fields, value)`, that lists its fields. Given a FieldWriter it writes
// them, and given a FieldReader it reads them, so the two cannot drift apart.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <vector>

#include "report/enum_names.hpp"

namespace fprofdoctor::report {

using Json = nlohmann::ordered_json;

template <class Value>
concept IsList = requires(Value list) { list.emplace_back(); };
template <class Value>
concept IsOptional = requires(Value value) { value.has_value(); };
template <class Value>
concept IsPlain = std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>;

class FieldWriter {
 public:
  static constexpr bool reads = false;

  template <class Value>
  static Json to_json(Value& value) {
    if constexpr (IsPlain<Value>) {
      return value;
    } else if constexpr (std::is_enum_v<Value>) {
      return name_of(value);
    } else if constexpr (std::is_same_v<Value, CheckId>) {
      return value.empty() ? Json() : Json(value.name());
    } else if constexpr (IsOptional<Value>) {
      return value ? to_json(*value) : Json();
    } else if constexpr (IsList<Value>) {
      Json list = Json::array();
      for (auto& item : value) list.push_back(to_json(item));
      return list;
    } else {
      FieldWriter fields;
      describe(fields, value);
      return std::move(fields.object_);
    }
  }

  void field(const char* key, auto& value) { object_[key] = to_json(value); }
  void null_if_empty(const char* key, std::string& text) { object_[key] = text.empty() ? Json() : Json(text); }
  void left_out_if_empty(const char* key, auto& value) {
    Json json = to_json(value);
    if (!json.is_null() && json != Json("") && json != false) object_[key] = std::move(json);
  }
  /// It follows from the others, and is not read back.
  void derived(const char* key, auto value) { field(key, value); }

 private:
  Json object_ = Json::object();
};

/// A field that is absent or null leaves its value as it is, so that every report that was ever written still opens.
/// A value of the wrong kind throws.
class FieldReader {
 public:
  using Stored = nlohmann::json;
  static constexpr bool reads = true;

  template <class Value>
  static void from_json(const Stored& json, Value& value) {
    if constexpr (IsPlain<Value>) {
      json.get_to(value);
    } else if constexpr (std::is_enum_v<Value>) {
      const auto names = names_of(value);
      const auto found = std::ranges::find(names, json.get<std::string>());
      if (found == names.end())
        throw std::invalid_argument(fmt::format("\"{}\" has no meaning there", json.get<std::string>()));
      value = static_cast<Value>(found - names.begin());
    } else if constexpr (std::is_same_v<Value, CheckId>) {
      value = CheckId::read(json.get<std::string>());
    } else if constexpr (IsOptional<Value>) {
      from_json(json, value.emplace());
    } else if constexpr (IsList<Value>) {
      value.clear();
      for (const Stored& item : json.get_ref<const Stored::array_t&>()) from_json(item, value.emplace_back());
    } else {
      FieldReader fields(json);
      describe(fields, value);
    }
  }

  void field(const char* key, auto& value) {
    if (!object_.is_object()) throw std::invalid_argument(fmt::format("\"{}\" has no object around it", key));
    if (object_.contains(key) && !object_[key].is_null()) from_json(object_[key], value);
  }
  void null_if_empty(const char* key, std::string& text) { field(key, text); }
  void left_out_if_empty(const char* key, auto& value) { field(key, value); }
  void derived(const char* /*key*/, const auto& /*value*/) {}

 private:
  explicit FieldReader(const Stored& object) : object_(object) {}

  const Stored& object_;
};

/// In ASCII, so that no name can act on a terminal, and a file name that is not UTF-8 cannot spoil the document.
template <class Value>
std::string json_text(Value value) {
  return FieldWriter::to_json(value).dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace fprofdoctor::report
