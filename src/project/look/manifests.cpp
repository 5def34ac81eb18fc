#include "project/look/manifests.hpp"

#include <algorithm>
#include <map>

#include "base/encoding.hpp"
#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "host/files.hpp"
#include "project/build_script.hpp"

namespace fprofdoctor::project {

namespace {

const Pattern manifest_comment(R"((?m)(^|\s)#.*$)");
/// set(BIN "${TOP}/bin"), as its name and arguments
const Pattern cmake_statement(R"re((?s)(\w+)\s*\(((?:"[^"]*"|\([^()]*\)|[^()"])*)\))re");
/// "${TOP}", "$ENV{HOME}"
const Pattern cmake_variable(R"(\$(ENV)?\{(\w+)\})");
/// "-DBIN=/x" on the command line, or "BIN:PATH=/x" in the cache
const Pattern cmake_setting(R"((?:-D)?(\w+)(?::[A-Z]+)?=(.*?)\r?)");
const Pattern place_of_output(R"(.*(?:_OUTPUT_(?:DIRECTORY|PATH)|_MODULE_DIRECTORY|FETCHCONTENT_BASE_DIR).*)");
/// "run_command('cp', a, b)" or "command: ['cp', a, b]", as the words
const Pattern meson_command(R"((?:run_command\s*\(\[?|command\s*:\s*\[)([^\])]*))");

class CmakeLooker {
 public:
  CmakeLooker(const Path& top, const host::Environment& environment, CommandReader& reader)
      : top_(top), environment_(environment), reader_(reader) {}

  void take_setting(std::string_view text, const Path& file) {
    const auto setting = cmake_setting.match(text);
    if (!setting) return;
    const std::string name((*setting)[1]);
    values_[name] = (*setting)[2];
    if (place_of_output.match(name)) reader_.note_write(values_[name], top_, file);
    if (name.ends_with("_COMPILER")) reader_.read_words({values_[name], "-c"}, top_, file);
  }

  void read(std::string_view text, const Path& file) {
    for (const Pattern::Groups& found : cmake_statement.search_all(text)) {
      const Strings words = split_command(expanded(replace_all(found[2], "\n", " "), file.parent_path()));
      if (!words.empty()) read_statement(lower(found[1]), words, file);
    }
  }

 private:
  [[nodiscard]] std::string expanded(std::string_view text, const Path& folder) const {
    std::string result;
    const char* done = text.data();
    for (const Pattern::Groups& found : cmake_variable.search_all(text)) {
      result.append(done, found[0].data()).append(value_of(std::string(found[2]), !found[1].empty(), folder));
      done = found[0].data() + found[0].size();
    }
    return result.append(done, text.data() + text.size());
  }

  [[nodiscard]] std::string value_of(const std::string& name, bool of_environment, const Path& folder) const {
    if (of_environment) return environment_.get(name);
    if (name == "CMAKE_COMMAND") return "cmake";
    if (is_one_of(name, {"CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR"})) return folder.generic_string();
    if (is_one_of(name, {"CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR"})) return top_.generic_string();
    return values_.contains(name) ? values_.at(name).substr(0, 1000) : std::string(unknown_value);
  }

  void read_statement(const std::string& name, const Strings& words, const Path& file) {
    const auto note = [&](std::size_t i) {
      if (i < words.size()) reader_.note_write(words[i], file.parent_path(), file);
    };
    if (name == "install" || (name == "add_custom_target" && !has_word(words, "ALL")) || name == "add_test") return;
    if (name == "set" && words.size() > 1 && !(has_word(words, "CACHE") && values_.contains(words[0])))
      take_setting(words[0] + "=" + words[1], file);
    if (name == "configure_file") note(1);
    const bool is_file = name == "file";
    const bool writes_all = is_file && starts_with_any(words[0], {"REMOVE", "RENAME", "MAKE_DIR", "TOUCH", "CHMOD"});
    if (is_file && is_one_of(words[0], {"WRITE", "APPEND"})) note(1);
    if (is_file && is_one_of(words[0], {"DOWNLOAD", "COPY_FILE", "CREATE_LINK"})) note(2);
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (writes_all || place_of_output.match(words[i]) ||
          is_one_of(words[i],
                    {"OUTPUT", "OUTPUT_FILE", "DESTINATION", "WORKING_DIRECTORY", "BINARY_DIR", "INSTALL_DIR"}))
        note(i + 1);
      if (words[i] != "COMMAND") continue;
      const auto start = words.begin() + static_cast<std::ptrdiff_t>(i) + 1;
      const auto end = std::find_if(start, words.end(), [](const std::string& word) {
        return starts_with_any(word, {"COMMAND", "COMMENT", "DEPENDS", "MAIN_DEP", "WORKING_DIR", "INPUT_FILE"});
      });
      reader_.read(join({start, end}), file.parent_path(), file);
    }
  }

  const Path& top_;
  const host::Environment& environment_;
  CommandReader& reader_;
  std::map<std::string, std::string> values_;
};

}  // namespace

std::string read_manifests(const Path& top, const Strings& call, const host::Environment& environment,
                           CommandReader& reader) {
  std::vector<Path> files = host::files_below(top);
  const auto rank = [](const Path& file) {
    return file.filename() == "CMakeCache.txt" ? 0 : std::distance(file.begin(), file.end());
  };
  std::ranges::stable_sort(files, {}, rank);
  CmakeLooker cmake(top, environment, reader);
  for (const std::string& word : call) cmake.take_setting(word, "the command");
  std::string all;
  for (const Path& file : files) {
    const std::string name = file.filename().string();
    const bool is_wanted = contains(call[0], "meson")
                               ? name == "meson.build"
                               : is_one_of(name, {"CMakeLists.txt", "CMakeCache.txt"}) || name.ends_with(".cmake");
    if (!is_wanted || name == "cmake_install.cmake" || contains(file.generic_string(), "/CMakeFiles/")) continue;
    const std::string text =
        manifest_comment.replace_all(decoded_text(host::try_read_file(file, largest_text).value_or("")), " ");
    if (name == "CMakeCache.txt") {
      for (const std::string_view line : split_lines(text)) cmake.take_setting(line, file);
      continue;
    }
    all += text;
    if (name != "meson.build") cmake.read(text, file);
    for (const Pattern::Groups& found : meson_command.search_all(name == "meson.build" ? std::string_view(text) : "")) {
      reader.read_words(split_command(replace_all(replace_all(found[1], ",", " "), "\n", " ")), file.parent_path(),
                        file);
    }
  }
  return all;
}

}  // namespace fprofdoctor::project
