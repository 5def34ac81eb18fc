#include "project/make/recursion.hpp"

#include "base/encoding.hpp"
#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "host/files.hpp"

namespace fprofdoctor::project {

namespace {

/// "\t$(MAKE) -C lib", or "\tcd lib && make"
const Pattern make_call(R"((?m)\$[({]MAKE[)}]|^\t(?:.*[;&(] *|[@+]?)make\b)");
/// "-C lib" or "cd ./lib", and not "cd .."
const Pattern descent(R"((?:\s-C\s*|--directory=|\bcd\s+)(?:\./)?[^.\s])");
/// "-include .depend", or "Makefile: Makefile.in"
const Pattern remade_first(R"((?m)^ *[-s]?include\s|^(?:GNU)?[Mm]akefile *:)");

/// "config.h:", with a command below it
const Pattern rule_for_one_file(R"((?m)^([\w./-]+) *:[^=\n]*\r?\n\t)");

bool may_call_itself(std::string_view text) {
  return std::ranges::any_of(split_lines(text),
                             [](std::string_view line) { return calls_make(line) && !descent.search(line); });
}

}  // namespace

bool is_makefile_name(std::string_view name) {
  // "makefile-question.txt" is about one.
  if (ends_with_any(name, {".txt", ".md", ".log", ".eml"})) return name == "makefile.txt";
  return starts_with_any(name, {"makefile", "gnumakefile"}) || ends_with_any(name, {".mk", ".mak"});
}

bool calls_make(std::string_view text) { return make_call.search(text).has_value(); }

bool forcing_resets_a_text(const Path& top) {
  for (const std::string& name : host::names_in(top)) {
    if (!is_makefile_name(lower(name))) continue;
    const std::string text = decoded_text(host::try_read_file(top / name, largest_text).value_or(""));
    for (const auto& rule : rule_for_one_file.search_all(text)) {
      const std::string start = host::try_read_file(top / rule[1], 512).value_or("");
      if (!start.empty() && start.find('\0') == std::string::npos && !start.starts_with("!<arch>")) return true;
    }
  }
  return false;
}

bool can_be_forced(const Path& top) {
  namespace fs = std::filesystem;
  bool includes = false;
  bool calls_itself = false;
  std::size_t entries = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(top, fs::directory_options::skip_permission_denied, error), end;
       !error && entry != end; entry.increment(error)) {
    if (++entries > most_project_files) return false;
    const std::string name = lower(entry->path().filename().string());
    if (name.starts_with('.')) entry.disable_recursion_pending();
    if (!is_makefile_name(name) && !name.starts_with("make.") && !name.ends_with(".make")) continue;
    const std::string text = decoded_text(host::try_read_file(entry->path(), largest_text).value_or(""));
    includes = includes || remade_first.search(text);
    calls_itself = calls_itself || may_call_itself(text);
  }
  return !error && !(includes && calls_itself);
}

}  // namespace fprofdoctor::project
