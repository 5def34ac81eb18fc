#include "project/make/makefile.hpp"

#include "base/pattern.hpp"
#include "project/shell/script.hpp"

namespace fprofdoctor::project {

namespace {

/// (debug, $(MODE)) after ifeq, or "debug" "$(MODE)"
const Pattern comparison(R"re([("']([^,"']*)(?:,|["']\s+["'])?(.*)[)"'])re");

/// ifeq (debug, $(MODE)), or else ifdef DEBUG
const Pattern condition(R"(\s*(?:else\s+)?(ifn?(?:def|eq))\b\s*(.*?)\s*)");
/// include config.mk
const Pattern inclusion(R"((-?include|sinclude)\s(.*))");
/// "profile: override FFLAGS += -pg", as its target, modifiers, name, operation and value
const Pattern assignment(R"(([^:=;]*:)?\s*((?:[^\s=;]+\s+){0,2}?)([^\s=;]*[^\s=;:+?!])\s*([:+?!]*=)\s*(.*))");
/// "app: main.o ; $(FC) -o $@ $^", as its target, needs and recipe
const Pattern rule(R"(([^:]*):([^;]*)(?:;(.*))?)");
/// "out/%.o: code/%.c", where the needs of a static pattern rule stand
const Pattern static_pattern(R"(([^:]*%[^:]*):(.*))");
/// .f90.o
const Pattern suffix_rule(R"((\..*)\.o)");
/// "@-" before a command
const Pattern recipe_marks(R"(^[@+\- \t]+)");
const Pattern leading_word(R"(^\s*([^\s(]*))");
const Pattern before_comment(R"(^([^#]*))");
/// More of a rule's names say nothing more about its language.
constexpr std::size_t longest_names = 400;

struct MakeLine {
  std::string text;
  std::size_t number;
};

std::vector<MakeLine> logical_lines(std::string_view text) {
  std::vector<MakeLine> lines;
  bool continues = false;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (!continues) lines.push_back({"", number});
    continues = line.ends_with('\\');
    lines.back().text.append(line.substr(0, line.size() - (continues ? 1 : 0))).append(continues ? " " : "");
  }
  return lines;
}

std::string_view first_word(std::string_view line) { return leading_word.capture(line); }
bool opens_conditional(std::string_view line) {
  return is_one_of(first_word(line), {"ifdef", "ifndef", "ifeq", "ifneq"});
}

/// The marks within $(...) mean nothing to the line, and no pattern can count brackets: they are blanked first.
std::optional<Pattern::Groups> match_outside_references(const Pattern& pattern, std::string_view line) {
  std::string blanked(line);
  int depth = 0;
  for (char& c : blanked) {
    depth += (c == '(' || c == '{' ? 1 : 0) - (c == ')' || c == '}' ? 1 : 0);
    if (depth > 0) c = '_';
  }
  std::optional<Pattern::Groups> groups = pattern.match(blanked);
  if (!groups) return std::nullopt;
  for (std::string_view& group : *groups)
    group = group.empty() ? "" : line.substr(static_cast<std::size_t>(group.data() - blanked.data()), group.size());
  return groups;
}

class MakefileReader {
 public:
  MakefileReader(const FileLookup& lookup, MakeVariables& variables)
      : lookup_(lookup), variables_(variables), wants_paths_(variables.interest() == MakeVariables::Interest::paths) {}

  void read_text(std::string_view text, int depth) {
    variables_.note_file(text.size());
    const std::vector<MakeLine> lines = logical_lines(text);
    read(lines, 0, lines.size(), depth);
  }

  void read(const std::vector<MakeLine>& lines, std::size_t first, std::size_t end, int depth) {
    for (std::size_t i = first; i < end && depth < 16; ++i) {
      if (opens_conditional(lines[i].text)) {
        i = read_conditional(lines, i, end, depth);
      } else if (first_word(lines[i].text) == "define") {
        const Strings head = split_words(lines[i].text);
        Strings body;
        while (++i < end && first_word(lines[i].text) != "endef") body.push_back(lines[i].text);
        if (wants_paths_ && head.size() > 1) variables_.assign(head[1], "=", join(body, "\n"), false);
      } else {
        read_line(lines[i], depth);
      }
    }
  }

  std::vector<BuildCommand> commands() && {
    std::vector<BuildCommand> all;
    for (const Recipe& recipe : recipes_) add_commands(recipe, all);
    mark_side_rules(all);
    const bool links_objects =
        std::ranges::any_of(all, [](const BuildCommand& command) { return command.links && !command.compiles; });
    if (links_objects && std::ranges::none_of(all, &BuildCommand::compiles)) add_built_in_rule(all);
    for (BuildCommand& command : all) command.uncertain = command.uncertain || include_is_missing_;
    return all;
  }

  std::vector<MakeRule> rules() {
    std::vector<MakeRule> all;
    for (const auto& [targets, needs] : rule_lines_)
      all.push_back({split_words(variables_.expand(targets)), split_words(variables_.expand(needs))});
    for (const Recipe& recipe : recipes_) all[recipe.rule].commands.push_back(command_of(recipe, nullptr));
    return all;
  }

 private:
  struct Recipe {
    MakeLine line;
    std::string target;
    std::string needs;
    std::size_t rule = 0;
  };

  void mark_side_rules(std::vector<BuildCommand>& all) {
    const std::vector<Reach> reach = reach_of(rules(), {});
    std::set<std::size_t> side_lines;
    for (const Recipe& recipe : recipes_) {
      if (reach[recipe.rule] != Reach::surely && !contains_any(recipe.target + " ", {"%", ".o "}))
        side_lines.insert(recipe.line.number);
    }
    for (BuildCommand& command : all) command.is_aside = side_lines.contains(command.line);
  }

  /// The branch for profiling is the one that matters here. Without one, it is the branch of a plain "make".
  std::size_t read_conditional(const std::vector<MakeLine>& lines, std::size_t start, std::size_t end, int depth) {
    std::vector<std::size_t> edges{start};
    std::optional<std::size_t> profiling;
    std::size_t i = start + 1;
    for (int nested = 0; i < end && (nested > 0 || first_word(lines[i].text) != "endif"); ++i) {
      nested += (opens_conditional(lines[i].text) ? 1 : 0) - (first_word(lines[i].text) == "endif" ? 1 : 0);
      if (nested == 0 && first_word(lines[i].text) == "else") edges.push_back(i);
      if (!wants_paths_ && !profiling && contains(before_comment.capture(lines[i].text), "-pg"))
        profiling = edges.size() - 1;
    }
    edges.push_back(i);
    if (wants_paths_ && contains(variables_.expand(lines[start].text), unknown_value)) {
      const bool was_undecided = std::exchange(is_undecided_, true);
      for (std::size_t branch = 0; branch + 1 < edges.size(); ++branch)
        read(lines, edges[branch] + 1, edges[branch + 1], depth + 1);
      is_undecided_ = was_undecided;
      return i;
    }
    for (std::size_t branch = 0; branch + 1 < edges.size(); ++branch) {
      if (profiling ? branch != *profiling : !holds(trim(lines[edges[branch]].text))) continue;
      read(lines, edges[branch] + 1, edges[branch + 1], depth + 1);
      break;
    }
    return i;
  }

  bool holds(std::string_view test) {
    const std::optional<Pattern::Groups> parts = condition.match(test);
    if (!parts) return true;
    const std::string_view kind = (*parts)[1];
    const std::string operands = variables_.expand((*parts)[2]);
    if (kind.ends_with("def")) return variables_.is_defined(operands) == (kind == "ifdef");
    const Pattern::Groups sides = comparison.match(operands).value_or(Pattern::Groups());
    return (trim(sides[1]) == trim(sides[2])) == (kind == "ifeq");
  }

  bool read_assignment(std::string_view text) {
    const std::optional<Pattern::Groups> parts = match_outside_references(assignment, text);
    if (!parts) return false;
    const auto [whole, target, modifiers, name, operation, value] = *parts;
    // A value for one target counts only if it is the one for profiling.
    if (wants_paths_ && (is_undecided_ || !target.empty())) {
      variables_.assign(std::string(name), "+=", value, modifiers.starts_with("override"));
    } else if (target.empty() || contains(text, "-pg")) {
      variables_.assign(std::string(name), operation, value, modifiers.starts_with("override"));
    }
    return true;
  }

  void read_include(std::string_view names, bool required, int depth) {
    const std::string expanded = variables_.expand(names);
    for (const std::string_view name : split_fields(expanded)) {
      const std::optional<std::string> text = ++includes_ < 200 ? lookup_(std::string(name)) : std::nullopt;
      include_is_missing_ = include_is_missing_ || (!text && required);
      read_text(text.value_or(""), depth + 1);
    }
  }

  /// "$(shell ...)", or "$(eval ...)" with the rules that it makes.
  void read_bare_call(std::string_view text, int depth) {
    variables_.expand(text);
    for (const std::string& made : variables_.take_evaluated()) {
      const std::vector<MakeLine> lines = logical_lines(made);
      read(lines, 0, lines.size(), depth + 1);
    }
  }

  void read_line(const MakeLine& line, int depth) {
    // A forum turns the tab before a command into spaces.
    const bool indented = line.text.starts_with('\t') ||
                          (line.text.starts_with(' ') && !contains_any(line.text, {" = ", " += ", " := "}));
    if (indented && !target_.empty()) {
      recipes_.push_back({line, target_, needs_, rule_lines_.size() - 1});
      return;
    }
    const std::string_view text = trim(before_comment.capture(line.text));
    if (text.empty()) return;
    target_.clear();
    if (const auto parts = inclusion.match(text)) read_include((*parts)[2], (*parts)[1] == "include", depth);
    if (read_assignment(text)) return;
    const auto parts = match_outside_references(rule, text);
    if (!parts && wants_paths_) read_bare_call(text, depth);
    if (!parts) return;
    target_ = std::string((*parts)[1].substr(0, longest_names)) + " ";
    needs_ = (*parts)[2].substr(0, longest_names);
    if (const auto patterns = match_outside_references(static_pattern, (*parts)[2].substr(0, longest_names))) {
      target_ = std::string((*patterns)[1]) + " ";
      needs_ = (*patterns)[2];
    }
    rule_lines_.emplace_back((*parts)[1], replace_all((*parts)[2], ":", " "));
    if (!(*parts)[3].empty())
      recipes_.push_back({{std::string((*parts)[3]), line.number}, target_, needs_, rule_lines_.size() - 1});
  }

  std::string with_stem(const std::string& names) { return replace_all(variables_.expand(names), "%", "file"); }

  std::string command_of(const Recipe& recipe, Strings* named) {
    const std::string target(first_word(with_stem(recipe.target)));
    // A suffix rule names the kind of its source in its target.
    const auto suffixes = suffix_rule.match(target);
    const std::string needs = suffixes ? fmt::format("file{}", (*suffixes)[1]) : with_stem(recipe.needs);
    for (const auto& [name, value] : {std::pair<const char*, std::string_view>{"@", target},
                                      {"<", first_word(needs)},
                                      {"^", needs},
                                      {"+", needs},
                                      {"?", needs},
                                      {"*", "file"}}) {
      variables_.assign(name, "=", value, false);
    }
    return recipe_marks.replace_all(variables_.expand(recipe.line.text, named), "");
  }

  void add_commands(const Recipe& recipe, std::vector<BuildCommand>& all) {
    const std::string target(first_word(with_stem(recipe.target)));
    if (ends_with_any(lower(target), {".lst", ".list", ".lis", ".s", ".asm", ".dis", ".i", ".d", ".dep"})) return;
    Strings named;
    const std::string command = command_of(recipe, &named);
    for (BuildCommand& found : read_script(command, ScriptKind::recipe, lookup_)) {
      found.line = recipe.line.number;
      found.variables = named;
      found.made_up = suffix_rule.match(target) || recipe.line.number == 0 || contains(join(found.words), some_objects);
      all.push_back(std::move(found));
    }
  }

  void add_built_in_rule(std::vector<BuildCommand>& all) {
    const Language language = std::ranges::find_if(all, &BuildCommand::links)->language;
    add_commands({{by_language(language, "$(FC) $(FFLAGS) -c file.f", "$(CC) $(CFLAGS) $(CPPFLAGS) -c file.c",
                               "$(CXX) $(CXXFLAGS) $(CPPFLAGS) -c file.cpp"),
                   0},
                  "file.o",
                  ""},
                 all);
  }

  const FileLookup& lookup_;
  MakeVariables& variables_;
  bool wants_paths_;
  bool is_undecided_ = false;  ///< In a branch that make may or may not take.
  std::vector<std::pair<std::string, std::string>> rule_lines_;
  std::vector<Recipe> recipes_;
  std::string target_;
  std::string needs_;
  std::size_t includes_ = 0;
  bool include_is_missing_ = false;
};

}  // namespace

std::vector<BuildCommand> read_makefile(std::string_view text, const FileLookup& lookup) {
  MakeVariables variables;
  MakefileReader reader(lookup, variables);
  reader.read_text(text, 0);
  return std::move(reader).commands();
}

std::vector<MakeRule> read_make_rules(std::string_view text, const FileLookup& lookup, MakeVariables& variables) {
  MakefileReader reader(lookup, variables);
  reader.read_text(text, 0);
  return reader.rules();
}

}  // namespace fprofdoctor::project
