#include "project/look/look.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "host/files.hpp"
#include "project/look/manifests.hpp"
#include "project/make/makefile.hpp"

namespace fprofdoctor::project {

namespace {

const Pattern recipe_line(R"((?m)^\t.*$|#.*$)");
/// "gfortran -O2 *.f90 -o app", "make -C lib"
const Pattern builds_something(R"(\s-[co]\s|(?:^|[\s;&(])(?:make|ar)(?:\s|$))");

constexpr std::size_t most_builds_followed = 5000;

class Looker {
 public:
  Looker(const Path& top, const host::Environment& environment)
      : top_(top), environment_(environment), reader_(environment) {
    for (const std::string& entry : environment.entries()) set_from(entry, inherited_, false);
    for (const auto& [name, value] : {std::pair{"RM", "rm -f"}, {"AR", "ar"}, {"SHELL", "sh"}})
      inherited_.assign(name, "=", value, false);
  }

  BuildLook look(std::string_view commands, const Path& own) && {
    reader_.read(commands, top_, "the command");
    follow_builds(inherited_, own, 0);
    for (const Write& write : reader_.writes()) {
      if (!host::lies_in(write.path, own) && is_users_place(write.path)) found_.writes_outside.push_back(write);
    }
    found_.compilers = reader_.compilers();
    return std::move(found_);
  }

 private:
  static bool set_from(const std::string& setting, MakeVariables& variables, bool overrides) {
    const std::size_t sign = setting.find('=');
    if (sign == std::string::npos || setting.starts_with('-')) return false;
    variables.assign(setting.substr(0, sign), "=", setting.substr(sign + 1), overrides);
    return true;
  }

  void follow_builds(const MakeVariables& variables, const Path& own, int depth) {
    for (const auto& [place, words] : reader_.take_builds()) {
      const std::string tool(base_name(words[0]));
      // A loop over folders hides their names.
      const Path known = place.string().substr(0, place.string().find(unknown_value));
      for (const Path& path : known == place ? std::vector{place} : folders_in(known)) {
        if (depth > 10 || followed_.size() > most_builds_followed || !host::is_within(path, own) ||
            !followed_.emplace(host::real_path(path), words).second)
          continue;
        if (contains_any(tool, {"cmake", "meson"})) {
          if (!std::exchange(manifests_read_, true)) found_.text += read_manifests(top_, words, environment_, reader_);
          reader_.take_builds();
        } else if (contains(tool, "make")) {
          follow_builds(read_make_call(host::real_path(path), words, variables), own, depth + 1);
        }
      }
    }
  }

  static std::vector<Path> folders_in(const Path& parent) {
    std::vector<Path> folders;
    for (const std::string& name : host::names_in(parent)) {
      if (host::is_folder(parent / name)) folders.push_back(parent / name);
    }
    return folders;
  }

  /// Returns the variables, any of which it may export.
  MakeVariables read_make_call(const Path& folder, const Strings& words, MakeVariables variables) {
    Strings goals;
    Strings names{"GNUmakefile", "makefile", "Makefile", "Makefile.am", "Makefile.in"};
    for (std::size_t i = 1; i < words.size(); ++i) {
      if (is_one_of(words[i], {"-f", "--file"}) && i + 1 < words.size()) {
        names = {words[++i]};
      } else if (!set_from(words[i], variables, true) && !words[i].starts_with('-')) {
        goals.push_back(words[i]);
      }
    }
    const auto name =
        std::ranges::find_if(names, [&](const std::string& file) { return host::is_file(folder / file); });
    if (name == names.end()) return variables;
    if (*name == "Makefile.am") goals += {"all", "all-local"};
    for (const char* variable : {"CURDIR", "PWD"}) variables.assign(variable, "=", folder.generic_string(), true);
    const FileLookup lookup = [&](const std::string& included) -> std::optional<std::string> {
      const std::optional<std::string> bytes =
          host::is_file(folder / included) ? host::try_read_file(folder / included, largest_text) : std::nullopt;
      if (!bytes) return std::nullopt;
      std::string text = decoded_text(*bytes);
      found_.text += recipe_line.replace_all(text, "");
      return text;
    };
    const std::vector<MakeRule> rules = read_make_rules(lookup(*name).value_or(""), lookup, variables);
    if (goals.empty()) goals = split_words(variables.expand("$(.DEFAULT_GOAL)"));
    // Automake's loop over folders works out its goal in the shell.
    if (contains(join(goals), unknown_value)) goals = {"all", "all-am"};
    const std::vector<Reach> reach = reach_of(rules, goals);
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (reach[i] != Reach::never) read_rule(rules[i], folder, folder / *name);
    }
    for (const std::string& call : variables.take_shell_calls()) reader_.read(call, folder, folder / *name);
    return variables;
  }

  void read_rule(const MakeRule& rule, const Path& folder, const Path& file) {
    const std::string commands = join(rule.commands, "\n");
    found_.text += commands + "\n";
    for (const std::string& command : rule.commands) reader_.read(command, folder, file);
    const bool is_never_old = (rule.needs.empty() || rule.needs[0] == "|") && builds_something.search(commands) &&
                              !contains_any(commands, {"wget ", "curl ", "git "});
    for (const std::string& target : rule.commands.empty() ? Strings() : rule.targets) {
      reader_.note_write(target, folder, file);
      if (is_never_old) found_.never_out_of_date.insert((folder / target).lexically_normal());
    }
  }

  const Path& top_;
  const host::Environment& environment_;
  CommandReader reader_;
  MakeVariables inherited_{MakeVariables::Interest::paths};
  std::set<std::pair<Path, Strings>> followed_;
  bool manifests_read_ = false;
  BuildLook found_;
};

}  // namespace

BuildLook look_at_build(std::string_view commands, const Path& top, const Path& own,
                        const host::Environment& environment) {
  return Looker(top, environment).look(commands, own);
}

}  // namespace fprofdoctor::project
