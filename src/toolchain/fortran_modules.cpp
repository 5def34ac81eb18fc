#include "toolchain/fortran_modules.hpp"

#include <algorithm>
#include <functional>
#include <map>

namespace fprofdoctor::toolchain {

namespace {

/// Without comments, and with continued lines joined.
Strings fortran_statements(std::string_view source) {
  Strings statements;
  std::string open;
  for (std::string_view line : split_lines(source)) {
    line = trim(line.substr(0, line.find('!')));
    if (line.empty()) continue;
    open += line.starts_with('&') ? std::string(line.substr(1)) : " " + std::string(line);
    if (open.ends_with('&')) {
      open.pop_back();
      continue;
    }
    for (const std::string_view statement : split(open, ';')) statements.push_back(lower(statement));
    open.clear();
  }
  return statements;
}

}  // namespace

ModuleUse scan_modules(std::string_view source) {
  ModuleUse found;
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  for (std::string statement : fortran_statements(source)) {
    if (contains(statement.substr(0, statement.find(',')), "=")) continue;
    std::ranges::replace_if(statement, [](char c) { return c == ',' || c == ':' || c == '(' || c == ')'; }, ' ');
    const std::vector<std::string_view> words = split_fields(statement);
    if (words.size() < 2) continue;
    if (words[0] == "module" && words.size() == 2) add_once(found.defines, words[1]);
    if (words[0] == "use" && words[1] != "intrinsic")
      add_once(found.uses, words[1] == "non_intrinsic" && words.size() > 2 ? words[2] : words[1]);
    if (words[0] == "submodule" && words.size() > 2) {
      add_once(found.uses, words.size() == 4 ? fmt::format("{}:{}", words[1], words[2]) : std::string(words[1]));
      add_once(found.defines, fmt::format("{}:{}", words[1], words.back()));
    }
  }
  return found;
}

std::vector<std::size_t> compile_order(const std::vector<ModuleUse>& files) {
  std::map<std::string_view, std::size_t> home;
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const std::string& module : files[i].defines) home.emplace(module, i);
  }
  std::vector<std::size_t> order;
  std::vector<bool> visited(files.size());
  const std::function<void(std::size_t)> visit = [&](std::size_t file) {
    if (visited[file]) return;
    visited[file] = true;
    for (const std::string& module : files[file].uses) {
      if (const auto found = home.find(module); found != home.end()) visit(found->second);
    }
    order.push_back(file);
  };
  for (std::size_t i = 0; i < files.size(); ++i) visit(i);
  return order;
}

}  // namespace fprofdoctor::toolchain
