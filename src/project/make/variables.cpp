#include "project/make/variables.hpp"

#include "base/pattern.hpp"
#include "project/build_script.hpp"

namespace fprofdoctor::project {

namespace {

/// "filter-out -O2,$(FFLAGS)", as the function and its arguments
const Pattern function_call(R"((?s)([^ ]*) (.*))");
/// "-O2,-g -O2", as the words to drop and the list
const Pattern two_lists(R"((?s)(.*),(.*))");

/// The length of the reference that starts at a dollar sign.
std::size_t reference_length(std::string_view text) {
  if (!starts_with_any(text, {"$(", "${"})) return std::min<std::size_t>(2, text.size());
  int depth = 0;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '(' || text[at] == '{') ++depth;
    if ((text[at] == ')' || text[at] == '}') && --depth == 0) return at + 1;
  }
  return text.size();
}

}  // namespace

void MakeVariables::assign(const std::string& name, std::string_view operation, std::string_view value,
                           bool overrides) {
  if ((overridden_.contains(name) && !overrides) || (operation == "?=" && values_.contains(name))) return;
  if (overrides) overridden_.insert(name);
  if (operation == "+=") {
    values_[name].append(" ").append(value);
  } else if (operation == "!=") {
    shell_calls_.push_back(expand(value));
    values_[name] = unknown_value;
  } else {
    values_[name] = operation.starts_with(':') ? replace_all(expand(value), "$", "$$") : std::string(value);
  }
}

std::string MakeVariables::expand(std::string_view text, Strings* named) { return expand_at(text, 0, named); }

std::string MakeVariables::expand_at(std::string_view text, int depth, Strings* named) {
  if (depth > 20 || bytes_expanded_ + text.size() >= room_to_expand(bytes_read_)) return std::string(unknown_value);
  bytes_expanded_ += text.size() + 1;
  std::string result;
  for (std::size_t at = 0; (at = text.find('$')) != std::string_view::npos;) {
    const std::string_view whole = text.substr(at, reference_length(text.substr(at)));
    const std::string_view reference = whole.size() > 2 ? whole.substr(2, whole.size() - 3) : whole.substr(1);
    result.append(text.substr(0, at)).append(reference == "$" ? "$" : value_of(reference, depth + 1));
    if (named != nullptr && whole.size() > 3 && named->size() < 100 &&
        !contains_any(reference, {" ", ":", "$", "@", "<"}))
      add_once(*named, reference);
    text.remove_prefix(at + whole.size());
  }
  return result.append(text);
}

std::string MakeVariables::value_of(std::string_view reference, int depth) {
  if (const std::optional<Pattern::Groups> call = function_call.match(reference)) {
    const std::string_view function = (*call)[1];
    std::string arguments = expand_at((*call)[2], depth, nullptr);
    if (is_one_of(function, {"wildcard", "strip", "sort", "notdir", "abspath", "realpath"})) return arguments;
    if (function == "shell" && trim(arguments) == "pwd" && is_defined("CURDIR")) return values_["CURDIR"];
    if (function == "shell") shell_calls_.push_back(arguments);
    if (is_one_of(function, {"info", "warning", "error"})) return "";
    if (const auto lists = function == "filter-out" ? two_lists.match(arguments) : std::nullopt) {
      Strings kept;
      const std::vector<std::string_view> dropped = split_fields((*lists)[1].substr(0, 4096));
      for (const std::string_view word : split_fields((*lists)[2])) {
        if (std::ranges::find(dropped, word) == dropped.end()) kept.emplace_back(word);
      }
      return join(kept);
    }
    const bool makes_names =
        is_one_of(function, {"patsubst", "subst", "addprefix", "addsuffix", "filter", "foreach", "basename"}) &&
        !contains(arguments, "-pg");
    if (!makes_names) return std::string(unknown_value);
    return contains(arguments + " ", ".o,") || contains(arguments + " ", ".o ") ? std::string(some_objects) : "";
  }
  if (contains(reference, ":")) return reference.ends_with(".o") ? std::string(some_objects) : "";
  const std::string name = expand_at(reference, depth, nullptr);
  if (contains(name, unknown_value)) return std::string(unknown_value);
  const auto found = values_.find(name);
  return found == values_.end() ? "" : expand_at(found->second, depth, nullptr);
}

}  // namespace fprofdoctor::project
