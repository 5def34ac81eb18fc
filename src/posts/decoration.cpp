#include "posts/decoration.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace fprofdoctor::posts {

namespace {

std::string without_escapes(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; (at = text.find("\x1b[")) != std::string_view::npos;) {
    result += text.substr(0, at);
    text.remove_prefix(std::min(text.size() - 1, text.find_first_not_of("0123456789;?", at + 2)) + 1);
  }
  return result.append(text);
}

}  // namespace

std::string without_decoration(std::string_view text) {
  // An editor makes one dash of two, and only a linker option has a dash straight after a comma.
  static const std::vector<std::pair<std::string_view, std::string_view>> plain_forms{
      {"\u00a0", " "},  {"\u202f", " "},        {"\u2007", " "},      {"\u2009", " "},  {"\u200b", ""},
      {"&nbsp;", " "},  {"\u2013\u2013", "--"}, {",\u2013d", ",--d"}, {"\u2014", "--"}, {"\u2013", "-"},
      {"\u2212", "-"},  {"\u2011", "-"},        {"\u2010", "-"},      {"\u2018", "'"},  {"\u2019", "'"},
      {"\u201c", "\""}, {"\u201d", "\""},       {"\u2026", "..."},    {"&gt;", ">"},    {"&lt;", "<"},
      {"&quot;", "\""}, {"&amp;", "&"},         {" --pg", " -pg"},    {"<pre>", ""},    {"</pre>", ""},
      {"<code>", ""},   {"</code>", ""},        {"[code]", ""},       {"[/code]", ""}};
  std::string plain = without_escapes(text);
  for (const auto& [fancy, form] : plain_forms) {
    if (contains(plain, fancy)) plain = replace_all(plain, fancy, form);
  }
  std::string result;
  for (const std::string_view line : split_lines(plain)) {
    const std::size_t last_mark = line.substr(0, line.find_first_not_of("> ")).rfind('>');
    std::string_view rest = line.substr(last_mark + 1);
    if (last_mark != std::string_view::npos && rest.starts_with(' ')) rest.remove_prefix(1);
    result.append(rest).append("\n");
  }
  return result;
}

}  // namespace fprofdoctor::posts
