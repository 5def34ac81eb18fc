#include "project/drive/copy.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/language.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"

namespace fprofdoctor::project {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_build_file = std::size_t{4} << 20U;

bool is_in_name(char c) { return is_letter_or_digit(c) || contains("_.-", {&c, 1}); }

/// Windows takes either slash, and any case.
std::string moved_on_a_drive(const std::string& text, const Path& top, const Path& copy) {
  const std::string comparable = comparable_path(text);
  const std::string wanted = comparable_path(top.string());
  std::string result;
  for (std::size_t done = 0;;) {
    const std::size_t start = comparable.find(wanted, done);
    if (start == std::string::npos) return result + text.substr(done);
    const std::string written = text.substr(start, wanted.size());
    result.append(text, done, start - done);
    done = start + wanted.size();
    const std::string place = contains(written, "/") ? copy.generic_string() : copy.string();
    result += done < text.size() && is_in_name(text[done]) ? written : place;
  }
}

}  // namespace

TreeCopy::TreeCopy(const SourceTree& tree, const Path& named_top, const host::NewFolder& folder)
    : tree_(tree), folder_(folder) {
  for (const Path& root : tree_.roots) spellings_.emplace_back(root.string(), root);
  // The shell's own spelling of it may pass through a link.
  const Path typed = (Path(host::Environment::current().get("PWD")) / named_top / "").lexically_normal().parent_path();
  if (typed.is_absolute() && host::same_file(typed, tree_.top)) spellings_.emplace_back(typed.string(), tree_.top);
  std::ranges::sort(spellings_, std::greater(), [](const auto& spelling) { return spelling.first.size(); });
}

std::string TreeCopy::moved(const std::string& text) const {
  if (tree_.top.has_root_name()) return moved_on_a_drive(text, tree_.top, copy_of(tree_.top));
  std::string result;
  for (std::size_t done = 0;;) {
    const std::size_t slash = text.find('/', done);
    if (slash == std::string::npos) return result + text.substr(done);
    const std::string_view rest = std::string_view(text).substr(slash);
    // What stands before it is a flag, such as -I, or else the start of a longer path.
    const bool starts_path = slash == 0 || !is_in_name(text[slash - 1]) || (slash > 1 && text[slash - 2] == '-');
    const auto found = std::ranges::find_if(spellings_, [&](const auto& spelling) {
      const std::string& root = spelling.first;
      return starts_path && rest.starts_with(root) && (rest.size() == root.size() || !is_in_name(rest[root.size()]));
    });
    // The copy's own paths may start with the original's.
    if (rest.starts_with(folder_.path().string())) {
      result.append(text, done, slash - done).append(folder_.path().string());
      done = slash + folder_.path().string().size();
      continue;
    }
    result.append(text, done, slash - done).append(found == spellings_.end() ? "/" : copy_of(found->second).string());
    done = slash + (found == spellings_.end() ? 1 : found->first.size());
  }
}

host::Environment TreeCopy::moved(host::Environment environment) const {
  for (const std::string& entry : environment.entries()) {
    const std::size_t sign = entry.find('=', 1);
    const std::string value = entry.substr(sign + 1);
    // The copy itself may lie in the temporary folder.
    if (!is_one_of(entry.substr(0, sign), {"TMPDIR", "TMP", "TEMP"}))
      environment.set(entry.substr(0, sign), moved(value));
  }
  return environment;
}

Path TreeCopy::target_in_copy(const Path& link) const {
  std::error_code error;
  const Path written = fs::read_symlink(link, error);
  Path target = host::real_path(link.parent_path() / written);
  if (!tree_.holds(target)) return target;
  // A library's chain of names stays as it is.
  const Path next = (link.parent_path() / written).lexically_normal();
  return written.is_relative() && tree_.entries.contains(next) ? written : copy_of(target);
}

bool TreeCopy::leads_out(const Path& entry, SourceTree::Kind kind) const {
  if (kind != SourceTree::Kind::link) return kind == SourceTree::Kind::left_behind;
  const Path target = target_in_copy(entry);
  return target.is_absolute() && !host::lies_in(target, folder_.path()) && host::may_change(target);
}

std::vector<Path> TreeCopy::ways_out() const {
  std::vector<Path> found;
  for (const auto& [original, kind] : tree_.entries) {
    if (leads_out(original, kind)) found.push_back(original);
  }
  return found;
}

void TreeCopy::add_ways_out() const {
  for (const Path& original : ways_out()) {
    // A build that lacked the link may have made a folder of its name.
    if (std::error_code error; fs::exists(fs::symlink_status(copy_of(original), error))) continue;
    folder_.add_folder(place_of(original.parent_path()));
    folder_.add_link(place_of(original),
                     tree_.entries.at(original) == SourceTree::Kind::link ? target_in_copy(original) : original);
  }
}

Strings TreeCopy::make(bool ages_outputs) const {
  using Kind = SourceTree::Kind;
  constexpr auto long_ago = std::chrono::hours(24 * 365 * 20);
  const fs::file_time_type old_time = fs::file_time_type::clock::now() - long_ago;
  Strings unreadable;
  for (const Path& root : tree_.roots) folder_.add_folder(place_of(root.parent_path()));
  for (const auto& [original, kind] : tree_.entries) {
    host::stop_if_interrupted();
    const Path name = place_of(original);
    if (leads_out(original, kind)) continue;
    if (kind == Kind::link) {
      folder_.add_link(name, target_in_copy(original));
    } else if (kind == Kind::folder) {
      folder_.add_folder(name);
    } else if (kind == Kind::git_objects) {
      folder_.add_folder(name / "info");
      folder_.write(name / "info" / "alternates", original.generic_string() + "\n");
    } else if (const std::optional<std::string> start = host::try_read_file(original, 4096)) {
      std::optional<std::string> changed;
      if (!source_language(name.string()) && host::size_of(original) <= largest_build_file && looks_like_text(*start)) {
        const std::string text = host::read_file(original);
        if (changed = moved(text); changed == text) changed.reset();
      }
      folder_.add_copy(name, original, changed);
      if (std::error_code ignored; ages_outputs && kind != Kind::file)
        fs::last_write_time(copy_of(original), old_time, ignored);
    } else {
      unreadable.push_back(original.lexically_relative(tree_.top).string());
    }
  }
  return unreadable;
}

}  // namespace fprofdoctor::project
