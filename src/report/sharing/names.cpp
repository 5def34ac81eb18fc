#include "report/sharing/names.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/shell.hpp"

namespace fprofdoctor::report {

namespace {

/// ann, after /home/
const Pattern home_owner(R"(^([^/'":;,()\n ]*))");
/// "Jo Bloggs/". A name with spaces is plain only when the path goes on after it
const Pattern windows_owner(R"(^([^/'":;,()\n]{0,40})/)");

/// A text and the space or line break after it, as a shell word: 'text ' or $'text\x0a'
const Pattern quoted_with_company(R"((?s)'(.*)(?: |\\x0a)'$)");
const Pattern final_slashes(R"([/\\]+$)");
/// node7, of node7.cluster.example
const Pattern short_host_name(R"(^([^.]*))");
/// The rest of a folder's name: "-data/"
const Pattern rest_of_folder(R"(^[^ ]*/)");
/// The start of a file's name, after its folder: "/run_"
const Pattern start_of_file_name(R"(/[\w.+-]*$)");
/// The start of a full path, up to here: open('/scratch/
const Pattern start_of_absolute_path(R"((?:^|[\s'"(<=:]|-[a-z])~?/[^\s'"]*$)");
/// The rest of a file's name: "_2.log"
const Pattern rest_of_file_name(R"(^[\w-]*\.[a-z])");

constexpr std::size_t longest_context = 256;
/// A shorter name is part of many ordinary words.
constexpr std::size_t least_distinct_size = 5;

/// The length of the name at `at`, if a folder of homes stands before it. Paths from other machines hold such names.
std::size_t home_owner_at(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  if (!ends_with_any(before, {"/home/", "/users/", "/users//", "/documents and settings/"})) return 0;
  const std::string_view rest = text.substr(at, 256);
  const std::string_view with_spaces = before.ends_with("/home/") ? "" : windows_owner.capture(rest);
  return !with_spaces.empty() && !contains(with_spaces, " -") ? with_spaces.size() : home_owner.capture(rest).size();
}

}  // namespace

PrivateNames::PrivateNames(const host::Identity& identity) {
  const auto add = [&](std::string_view text, std::string_view stand_in, bool is_home = false) {
    // Every machine has a root, so the name gives nobody away.
    if (text.empty() || text == "root") return;
    names_.push_back({comparable_path(text), stand_in, is_home});
    // Snippets hold it as the shell's quoting spells it.
    for (const char* company : {" ", "\n"}) {
      const std::string word = shell_word(std::string(text) + company);
      names_.push_back({comparable_path(quoted_with_company.capture(word)), stand_in, is_home});
    }
  };
  for (const std::string& written : identity.homes) {
    const std::string home = final_slashes.replace_all(written, "");
    add(home, "~", true);
    if (!is_one_of(base_name(home), {"home", "tmp"})) add(base_name(home), "USER");
  }
  for (const std::string& user : identity.users) add(user, "USER");
  for (const std::string& host : identity.hosts) {
    add(host, "HOST");
    add(short_host_name.capture(host), "HOST");
  }
  std::ranges::stable_sort(names_, std::greater(), [](const Name& name) { return name.text.size(); });
}

/// "fortran" is no secret in gfortran, nor "runner" in --runner, nor "ann" in train_ann. In a folder's name, a long one
/// is wherever it stands.
bool PrivateNames::Name::stands_at(std::string_view searched, std::size_t at, Reach reach) const {
  if (!searched.substr(at).starts_with(text)) return false;
  const std::string_view before = searched.substr(at - std::min(at, longest_context), std::min(at, longest_context));
  const std::string_view after = searched.substr(at + text.size(), longest_context);
  const auto stands_alone = [&](bool (*joins)(char)) {
    return (before.empty() || !joins(before.back())) && (after.empty() || !joins(after.front()));
  };
  if (is_home) {
    // It follows an option such as -I directly.
    const bool follows_option = before.size() >= 2 && before[before.size() - 2] == '-';
    return stands_alone(is_letter_or_digit) ||
           (follows_option && (after.empty() || !is_letter_or_digit(after.front())));
  }
  if (reach == Reach::absolute_paths && !start_of_absolute_path.search(before)) return false;
  const bool is_distinct = text.size() >= least_distinct_size;
  const bool in_folder_name = rest_of_folder.search(after).has_value();
  if (in_folder_name && is_distinct) return true;
  if (in_folder_name || start_of_file_name.search(before) ||
      (reach == Reach::anywhere && rest_of_file_name.search(after)))
    return stands_alone(is_distinct ? is_letter : is_letter_or_digit);
  const bool is_option = ends_with_any(before, {" -", " --"}) || before == "-" || before == "--";
  return reach == Reach::anywhere && !is_option && stands_alone(is_identifier_part);
}

std::string PrivateNames::replaced(std::string_view text, Reach reach, const Replacer& replace) const {
  if (reach != Reach::anywhere && !contains_any(text, {"/", "\\"})) return std::string(text);
  const std::string searched = comparable_path(text);
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const auto name =
        std::ranges::find_if(names_, [&](const Name& each) { return each.stands_at(searched, at, reach); });
    const std::size_t owner = home_owner_at(searched, at);
    const bool is_known = name != names_.end() && name->text.size() >= owner;
    const std::size_t size = is_known ? name->text.size() : owner;
    result += size > 0 ? replace(at, size, is_known ? name->stand_in : "USER") : std::string(1, text[at]);
    at += std::max<std::size_t>(size, 1);
  }
  return result;
}

std::string PrivateNames::hidden(std::string_view text, Reach reach) const {
  return replaced(text, reach, [](std::size_t /*at*/, std::size_t /*size*/, std::string_view stand_in) {
    return std::string(stand_in);
  });
}

}  // namespace fprofdoctor::report
