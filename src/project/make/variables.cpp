#include "project/make/variables.hpp"

#include "base/pattern.hpp"
#include "project/build_script.hpp"
#include "project/make/functions.hpp"

namespace fprofdoctor::project {

namespace {

/// "filter-out -O2,$(FFLAGS)", as the function and its arguments
const Pattern function_call(R"((?s)([^ ]*) (.*))");
/// "-O2,-g -O2", as the words to drop and the list
const Pattern two_lists(R"((?s)(.*),(.*))");

/// "SOURCES:.c=.o", as the name, the old and the new
const Pattern substitution(R"(([^:]*):([^=]*)=(.*))");
/// "dirname /data/model/x", or "cd $HOME/bin; pwd"
const Pattern echoed_path(R"(^\s*(?:echo|dirname|realpath|readlink|cd)\s+(?:-\w+\s+)?["']?([/~$][^\s;&"']*))");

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

std::string MakeVariables::sketch_of_call(std::string_view function, std::string_view text, int depth) {
  std::string arguments = expand_at(text, depth, nullptr);
  if (is_one_of(function, {"wildcard", "strip", "sort", "notdir", "abspath", "realpath"})) return arguments;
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

std::string MakeVariables::with_values(const std::map<std::string, std::string>& values, std::string_view text,
                                       int depth) {
  std::map<std::string, std::string> outer;
  for (const auto& [name, value] : values) outer[name] = std::exchange(values_[name], replace_all(value, "$", "$$"));
  std::string result = expand_at(text, depth, nullptr);
  for (auto& [name, value] : outer) values_[name] = std::move(value);
  return result;
}

std::string MakeVariables::result_of_call(std::string_view function, const Strings& written, int depth) {
  if (function == "foreach" && written.size() == 3) {
    Strings results;
    for (const std::string& word : split_words(expand_at(written[1], depth, nullptr)))
      results.push_back(with_values({{std::string(trim(written[0])), word}}, written[2], depth));
    return join(results);
  }
  Strings arguments;
  for (const std::string& argument : written) arguments.push_back(expand_at(argument, depth, nullptr));
  const std::string whole = join(arguments, ",");
  if (std::optional<std::string> result = call_text_function(function, arguments)) {
    bytes_expanded_ += result->size();
    return *std::move(result);
  }
  if (function == "call") {
    std::map<std::string, std::string> numbered;
    for (std::size_t i = 1; i < arguments.size(); ++i) numbered[std::to_string(i)] = arguments[i];
    return with_values(numbered, fmt::format("$({})", trim(arguments[0])), depth);
  }
  if (function == "shell") {
    shell_calls_.push_back(whole);
    if (trim(whole) == "pwd") return values_["CURDIR"];
    const std::string_view path = echoed_path.capture(whole);
    return std::string(path.empty() ? unknown_value : path);
  }
  if (function == "file" && whole.starts_with('>')) shell_calls_.push_back("echo " + arguments[0]);
  if (function == "eval") evaluated_.push_back(whole);
  if (is_one_of(function, {"info", "warning", "error", "file", "eval"})) return "";
  if (function != "if") return fmt::format("{} {}", unknown_value, join(arguments));
  arguments.resize(3);
  if (contains(arguments[0], unknown_value)) return arguments[1] + " " + arguments[2];
  return arguments[trim(arguments[0]).empty() ? 2 : 1];
}

std::string MakeVariables::value_of(std::string_view reference, int depth) {
  const bool wants_paths = interest_ == Interest::paths;
  if (const std::optional<Pattern::Groups> call = function_call.match(reference)) {
    return wants_paths ? result_of_call((*call)[1], make_arguments((*call)[2]), depth)
                       : sketch_of_call((*call)[1], (*call)[2], depth);
  }
  if (const auto parts = wants_paths ? substitution.match(reference) : std::nullopt) {
    const std::string any = contains((*parts)[2], "%") ? "" : "%";
    return result_of_call(
        "patsubst", {any + std::string((*parts)[2]), any + std::string((*parts)[3]), fmt::format("$({})", (*parts)[1])},
        depth);
  }
  if (contains(reference, ":")) return reference.ends_with(".o") ? std::string(some_objects) : "";
  const std::string name = expand_at(reference, depth, nullptr);
  if (contains(name, unknown_value)) return std::string(unknown_value);
  const auto found = values_.find(name);
  return found == values_.end() ? "" : expand_at(found->second, depth, nullptr);
}

}  // namespace fprofdoctor::project
