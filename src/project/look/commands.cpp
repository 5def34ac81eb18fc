#include "project/look/commands.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/language.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "project/build_script.hpp"
#include "project/drive/script.hpp"

namespace fprofdoctor::project {

namespace {

const Pattern shell_operator(R"((&&|\|\||[;|`]|\d?>>?))");
/// "$HOME", "${HOME}", "${OUT:-bin}", "%USERPROFILE%"
const Pattern shell_variable(R"(\$(\w+)|\$\{(\w+)(?::?[-=]([^}]*))?\}|%(\w+)%)");
const Pattern shell_assignment(R"((?s)([A-Za-z_]\w*)=(.*))");
const Pattern comment_line(R"((?m)^[ \t]*#.*$)");
/// "/scratch/me/out.dat", "../results", "C:\runs", "~/log"
const Pattern path_in_text(R"((?:^|[^\w./\\:*-])((?:~?/|\.\.[/\\]|[A-Za-z]:[/\\])[\w.+/\\\x80-\xff-]+))");

constexpr std::size_t largest_script = std::size_t{256} << 10U;
constexpr std::size_t longest_value = 4096;

bool only_leads_in(std::string_view word) {
  return is_one_of(word, {"if",  "then", "else", "elif",    "do",     "while", "!",    "{",    "(",     "exec",
                          "env", "time", "nice", "command", "export", "set",   "call", "sudo", "xargs", "-E"});
}

bool only_reads(std::string_view name) {
  return is_one_of(name, {"echo", "printf", "cat",     "test",     "[",          "[[",       "grep",  "egrep",
                          "ls",   "head",   "tail",    "cmp",      "diff",       "which",    "type",  "for",
                          "case", "wc",     "dirname", "basename", "readlink",   "realpath", "uname", "ldd",
                          "nm",   "awk",    "cut",     "tr",       "pkg-config", "exist",    "rem",   "stat"});
}

bool is_systems_place(const Path& path) {
  return starts_with_any(path.generic_string(), {"/usr/", "/bin/", "/sbin/", "/lib", "/etc/", "/opt/"});
}

Strings operands_of(const Strings& words) {
  Strings operands;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const bool is_option = word->starts_with('-');
    if (!is_option || contains(*word, "=")) operands.push_back(word->substr(word->rfind('=') + 1));
  }
  return operands;
}

Path with_home(const std::string& name) {
  return name.starts_with("~/") ? host::Environment::current().get("HOME") + name.substr(1) : name;
}

}  // namespace

bool is_users_place(const Path& path) {
  const std::string name = path.generic_string();
  if (starts_with_any(name, {"/proc/", "/sys/"}) || (name.starts_with("/dev/") && !name.starts_with("/dev/shm/")) ||
      lower(path.filename().string()) == "nul")
    return false;
  const Path folder = host::nearest_folder(path);
  // At the root lies what only looks like a path: a pattern for sed, or a switch for cmd.
  const bool holds_nothing =
      !folder.has_relative_path() || (!host::is_file(path) && is_one_of(folder.string(), {"/tmp", "/var/tmp"}));
  return !holds_nothing && host::may_change(path);
}

std::vector<Path> paths_named_in(std::string_view text, const Path& folder) {
  std::set<std::string_view> names;
  for (const Pattern::Groups& found : path_in_text.search_all(text)) names.insert(found[1]);
  std::vector<Path> paths;
  for (const std::string_view name : names) {
    const Path path = host::real_path(folder / with_home(std::string(name)));
    if (!is_systems_place(path) && is_users_place(path)) paths.push_back(path);
  }
  return paths;
}

std::string CommandReader::expanded(std::string_view word) const {
  std::string result;
  while (const std::optional<Pattern::Groups> found = shell_variable.search(word)) {
    const auto [whole, bare, braced, fallback, of_cmd, unused] = *found;
    const std::string name = fmt::format("{}{}{}", bare, braced, of_cmd);
    const auto start = static_cast<std::size_t>(whole.data() - word.data());
    result.append(word.substr(0, start));
    const std::string_view otherwise = fallback.empty() ? unknown_value : fallback;
    result.append(variables_.has(name) ? variables_.get(name) : otherwise);
    word.remove_prefix(start + whole.size());
    if (result.size() > longest_value) return std::string(unknown_value);
  }
  return result.append(word);
}

void CommandReader::note_write(const std::string& name, const Path& folder, const Path& file, bool of_time_or_rights) {
  const Path path = folder / with_home(name);
  if (!name.empty() && name.size() < longest_value && noted_.emplace(path, of_time_or_rights).second)
    writes_.push_back({host::real_path(path), file, of_time_or_rights});
}

void CommandReader::read(std::string_view commands, const Path& folder, const Path& file) {
  const std::string text = replace_all(comment_line.replace_all(commands, ""), "\\\n", " ");
  Path here = folder;
  for (const std::string_view written : split_lines(text)) {
    std::string line = shell_operator.replace_all(written, R"( \1 )");
    if (host::host_shell == Shell::cmd) line = replace_all(line, "\\", "/");
    Strings words;
    bool is_redirected = false;
    const Path at_line_start = here;
    for (const std::string& word : split_command(line) + Strings{";"}) {
      if (std::exchange(is_redirected, word.size() <= 3 && word.ends_with('>'))) {
        note_write(expanded(word), here, file);
      } else if (is_one_of(word, {";", "&&", "||", "|", "`"})) {
        if (words.size() > 1 && is_one_of(words[0], {"cd", "pushd", "(cd"})) {
          here /= with_home(words.back());
        } else {
          variables_.set("PWD", here.string());
          read_words(words, here, file);
        }
        words.clear();
      } else if (!is_redirected && !(words.empty() && only_leads_in(word))) {
        words.push_back(expanded(word));
      }
    }
    if (contains(line, "(cd ")) here = at_line_start;
  }
}

void CommandReader::read_words(const Strings& all_words, const Path& folder, const Path& file) {
  auto start = all_words.begin();
  for (; start != all_words.end(); ++start) {
    if (const auto setting = shell_assignment.match(*start)) {
      variables_.set(std::string((*setting)[1]), std::string((*setting)[2]));
    } else if (!only_leads_in(*start)) {
      break;
    }
  }
  if (start == all_words.end()) return;
  const Strings words(start, all_words.end());
  const std::string name = host::program_name(std::string(base_name(words[0])));
  const auto is_compiler = [](const std::string& word) {
    return is_compiler_command(host::program_name(std::string(base_name(word))));
  };
  if (name == "for" && words.size() > 3) {
    // Of a loop's values, one that lies elsewhere matters.
    const auto far = std::find_if(words.begin() + 3, words.end(),
                                  [](const std::string& word) { return with_home(word).is_absolute(); });
    variables_.set(words[1], far != words.end() ? *far : std::string(unknown_value));
  }
  if (only_reads(name) || (name == "sed" && !contains(join(words), " -i"))) return;
  if (name == "cmake" && words.size() > 2 && words[1] == "-E") {
    read_words({words.begin() + 2, words.end()}, folder, file);
  } else if (is_one_of(name, {"make", "gmake", "mingw32-make", "ninja", "cmake", "meson", "fpm"})) {
    read_build_call(words, folder, file);
  } else if (has_word(words, "-c") ? !is_one_of(name, {"sh", "bash", "install", "touch"})
                                   : std::ranges::any_of(words, is_compiler)) {
    read_compiler_call(words, folder, file);
  } else if (is_one_of(name, {"sh", "bash"}) && has_word(words, "-c")) {
    read(join(operands_of(words)), folder, file);
  } else {
    read_other_call(name, words, folder, file);
  }
}

void CommandReader::read_other_call(const std::string& name, const Strings& words, const Path& folder,
                                    const Path& file) {
  Strings operands = operands_of(words);
  if (is_one_of(name, {"sh", "bash", ".", "source"}) && !operands.empty()) {
    read_script_file(folder / operands[0], folder);
    operands.erase(operands.begin());
  }
  if (starts_with_any(name, {"python", "perl"}) && !operands.empty()) note_paths_in(folder / operands[0], folder);
  read_script_file(folder / words[0], folder);
  if (contains(words[0], "/") && !is_systems_place(words[0])) note_paths_in_sources_of(folder / words[0], folder);
  const bool writes_the_last =
      starts_with_any(name, {"copy", "create_symlink"}) || is_one_of(name, {"cp", "ln", "install", "rsync", "xcopy"});
  if (writes_the_last && !has_word(words, "-t") && !operands.empty()) operands = {operands.back()};
  if (name == "ar" && operands.size() > 2) operands.resize(2);
  if (name == "find" && !contains_any(join(words), {"-delete", "-exec"})) return;
  const bool is_known = writes_the_last || is_one_of(name, {"rm", "mv", "mkdir", "touch", "chmod", "ar", "strip"});
  for (const std::string& operand : operands) {
    if (is_known || !is_systems_place(operand)) note_write(operand, folder, file, is_one_of(name, {"touch", "chmod"}));
  }
}

void CommandReader::read_compiler_call(const Strings& words, const Path& folder, const Path& file) {
  // Modules, and an object without -o, go where it runs.
  note_write(".", folder, file);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (Path(words[i]).is_absolute() && is_compiler_command(base_name(words[i]))) add_once(compilers_, words[i]);
    if (is_one_of(words[i], {"-o", "-J", "-MF", "-module", "-module-dir"}) && i + 1 < words.size()) {
      note_write(words[i + 1], folder, file);
    } else if (starts_with_any(words[i], {"-o", "-J"})) {
      note_write(words[i].substr(2), folder, file);
    }
  }
}

void CommandReader::read_build_call(const Strings& words, const Path& folder, const Path& file) {
  Path place = folder;
  Strings rest;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (is_one_of(words[i], {"-C", "-B", "--build", "--directory", "--build-dir"}) && i + 1 < words.size() &&
        (words[i] != "-B" || contains(words[0], "cmake"))) {
      place = folder / with_home(words[++i]);
    } else if (words[i].starts_with("-C") && !contains(words[0], "cmake")) {
      place = folder / words[i].substr(2);
    } else {
      rest.push_back(words[i]);
    }
  }
  note_write(".", place, file);
  builds_.emplace_back(place, rest);
}

void CommandReader::read_script_file(const Path& script, const Path& folder) {
  // What Autotools has written keeps to its folder.
  if (is_one_of(script.filename().string(),
                {"libtool", "config.status", "missing", "depcomp", "compile", "install-sh"}) ||
      !host::is_file(script) || is_systems_place(script) || !scripts_read_.insert(host::real_path(script)).second)
    return;
  const std::string text = host::try_read_file(script, largest_script).value_or("");
  if (!looks_like_text(text) || contains(text.substr(0, 400), "Generated by GNU Autoconf")) return;
  const bool is_shell = (!text.starts_with("#!") || contains(text.substr(0, text.find('\n')), "sh")) &&
                        !ends_with_any(script.string(), {".py", ".pl"});
  if (is_shell) {
    read(decoded_text(text), folder, script);
  } else {
    note_paths_in(script, folder);
  }
}

void CommandReader::note_paths_in(const Path& code, const Path& folder) {
  const std::string text = host::is_file(code) ? host::try_read_file(code, largest_script).value_or("") : "";
  for (const Path& path : paths_named_in(comment_line.replace_all(text, ""), folder))
    note_write(path.string(), folder, code);
}

void CommandReader::note_paths_in_sources_of(const Path& helper, const Path& folder) {
  for (const Path& place : std::set{helper.parent_path().lexically_normal(), folder}) {
    for (const std::string& name : host::names_in(place)) {
      if (Path(name).stem() == helper.stem() && source_language(name)) note_paths_in(place / name, folder);
    }
  }
}

}  // namespace fprofdoctor::project
