#include "project/make/makefile.hpp"

#include "base/pattern.hpp"
#include "project/make/variables.hpp"
#include "project/shell/script.hpp"

namespace fprofdoctor::project {

namespace {

/// (debug, $(MODE)) after ifeq, or "debug" "$(MODE)"
const Pattern comparison(R"re([("']([^,"']*)(?:,|["']\s+["'])?(.*)[)"'])re");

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

std::string_view first_word(std::string_view line) { return trim(line).substr(0, trim(line).find_first_of(" \t(")); }
bool opens_conditional(std::string_view line) {
  return is_one_of(first_word(line), {"ifdef", "ifndef", "ifeq", "ifneq"});
}

/// Outside $(...).
std::size_t find_mark(std::string_view line, char mark) {
  int depth = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    depth += (line[at] == '(' || line[at] == '{' ? 1 : 0) - (line[at] == ')' || line[at] == '}' ? 1 : 0);
    if (depth <= 0 && line[at] == mark) return at;
  }
  return std::string_view::npos;
}

class MakefileReader {
 public:
  explicit MakefileReader(const FileLookup& lookup) : lookup_(lookup) {}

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
        while (i < end && first_word(lines[i].text) != "endef") ++i;
      } else {
        read_line(lines[i], depth);
      }
    }
  }

  std::vector<BuildCommand> commands() && {
    std::vector<BuildCommand> all;
    for (const Recipe& recipe : recipes_) add_commands(recipe, all);
    const bool links_objects =
        std::ranges::any_of(all, [](const BuildCommand& command) { return command.links && !command.compiles; });
    if (links_objects && std::ranges::none_of(all, &BuildCommand::compiles)) add_built_in_rule(all);
    for (BuildCommand& command : all) command.uncertain = command.uncertain || include_is_missing_;
    return all;
  }

 private:
  struct Recipe {
    MakeLine line;
    std::string target;
    std::string needs;
  };

  /// The branch for profiling is the one that matters here. Without one, it is the branch of a plain "make".
  std::size_t read_conditional(const std::vector<MakeLine>& lines, std::size_t start, std::size_t end, int depth) {
    std::vector<std::size_t> edges{start};
    std::optional<std::size_t> profiling;
    std::size_t i = start + 1;
    for (int nested = 0; i < end && (nested > 0 || first_word(lines[i].text) != "endif"); ++i) {
      nested += (opens_conditional(lines[i].text) ? 1 : 0) - (first_word(lines[i].text) == "endif" ? 1 : 0);
      if (nested == 0 && first_word(lines[i].text) == "else") edges.push_back(i);
      if (!profiling && contains(lines[i].text.substr(0, lines[i].text.find('#')), "-pg")) profiling = edges.size() - 1;
    }
    edges.push_back(i);
    for (std::size_t branch = 0; branch + 1 < edges.size(); ++branch) {
      if (profiling ? branch != *profiling : !holds(trim(lines[edges[branch]].text))) continue;
      read(lines, edges[branch] + 1, edges[branch + 1], depth + 1);
      break;
    }
    return i;
  }

  bool holds(std::string_view test) {
    if (first_word(test) == "else") test = trim(test.substr(4));
    if (!opens_conditional(test)) return true;
    const std::string_view kind = first_word(test);
    const std::string operands = variables_.expand(trim(test.substr(kind.size())));
    if (kind.ends_with("def")) return variables_.is_defined(operands) == (kind == "ifdef");
    const Pattern::Groups sides = comparison.match(operands).value_or(Pattern::Groups());
    return (trim(sides[1]) == trim(sides[2])) == (kind == "ifeq");
  }

  bool read_assignment(std::string_view text) {
    const std::size_t equals = find_mark(text, '=');
    if (equals == std::string_view::npos) return false;
    const std::size_t name_end = text.substr(0, equals).find_last_not_of(":+?!") + 1;
    const std::size_t colon = find_mark(text.substr(0, name_end), ':');
    const std::vector<std::string_view> left = split_fields(text.substr(colon + 1, name_end - colon - 1));
    if (left.empty() || left.size() > 3 || contains(text.substr(0, equals), ";")) return false;
    // A value for one target counts only if it is the one for profiling.
    if (colon == std::string_view::npos || contains(text, "-pg")) {
      variables_.assign(std::string(left.back()), text.substr(name_end, equals + 1 - name_end),
                        trim(text.substr(equals + 1)), left[0] == "override");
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

  void read_line(const MakeLine& line, int depth) {
    // A forum turns the tab before a command into spaces.
    const bool indented = line.text.starts_with('\t') ||
                          (line.text.starts_with(' ') && !contains_any(line.text, {" = ", " += ", " := "}));
    if (indented && !target_.empty()) {
      recipes_.push_back({line, target_, needs_});
      return;
    }
    const std::string_view text = trim(std::string_view(line.text).substr(0, line.text.find('#')));
    if (text.empty()) return;
    target_.clear();
    if (is_one_of(first_word(text), {"include", "-include", "sinclude"}))
      read_include(text.substr(first_word(text).size()), first_word(text) == "include", depth);
    const std::size_t colon = find_mark(text, ':');
    if (read_assignment(text) || colon == std::string_view::npos) return;
    const std::size_t semicolon = std::min(text.find(';', colon), text.size());
    target_ = std::string(text.substr(0, std::min<std::size_t>(colon, 400))) + " ";
    needs_ = text.substr(colon + 1, std::min<std::size_t>(semicolon - colon - 1, 400));
    if (semicolon < text.size())
      recipes_.push_back({{std::string(text.substr(semicolon + 1)), line.number}, target_, needs_});
  }

  void add_commands(const Recipe& recipe, std::vector<BuildCommand>& all) {
    // A suffix rule, ".f90.o:", names the kind of its source in its target.
    const std::string target(first_word(variables_.expand(recipe.target)));
    const bool by_suffix = target.starts_with('.') && target.ends_with(".o");
    const std::string needs =
        by_suffix ? "file" + target.substr(0, target.size() - 2) : variables_.expand(recipe.needs);
    for (const auto& [name, value] : {std::pair<const char*, std::string_view>{"@", target},
                                      {"<", first_word(needs)},
                                      {"^", needs},
                                      {"+", needs},
                                      {"?", needs},
                                      {"*", "file"}}) {
      variables_.assign(name, "=", value, false);
    }
    Strings named;
    const std::string expanded = variables_.expand(recipe.line.text, &named);
    const std::string_view command =
        std::string_view(expanded).substr(std::min(expanded.size(), expanded.find_first_not_of("@-+ \t")));
    for (BuildCommand& found : read_script(command, ScriptKind::recipe, lookup_)) {
      found.line = recipe.line.number;
      found.variables = named;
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
  MakeVariables variables_;
  std::vector<Recipe> recipes_;
  std::string target_;
  std::string needs_;
  std::size_t includes_ = 0;
  bool include_is_missing_ = false;
};

}  // namespace

std::vector<BuildCommand> read_makefile(std::string_view text, const FileLookup& lookup) {
  MakefileReader reader(lookup);
  reader.read_text(text, 0);
  return std::move(reader).commands();
}

}  // namespace fprofdoctor::project
