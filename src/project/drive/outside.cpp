#include "project/drive/outside.hpp"

#include "base/errors.hpp"
#include "base/pattern.hpp"
#include "host/files.hpp"

namespace fprofdoctor::project {

namespace {

/// The last two are how a layer fails at a folder of someone else's, and at one that is moved.
const Pattern refused_write(
    R"((?m)^.*(?:Read-only file system|Permission denied|Value too large for defined|Invalid cross-device link).*$)");
/// "cannot create regular file '/home/me/bin/app'", "can't create obj/main.o:"
const Pattern word_with_a_slash(R"([^\s'"`:]*/[^\s'"`:]*)");
/// "libsolver.so.2", "solver.dll"
const Pattern name_of_shared_library(R"(.*\.(?:so(?:\.[\d.]+)?|dll))");

[[noreturn]] void refuse_build(const Attempt& attempt, const std::string& cause) {
  attempt.folder.discard();
  throw InputError(fmt::format(
      "{} cannot be built in a copy here: {}. None of your files has changed. Build it in your usual way, with -g, and "
      "record that program: fprofdoctor profile PROGRAM --run",
      attempt.project.top.string(), cause));
}

[[noreturn]] void refuse_link(const Attempt& attempt, const Path& link) {
  refuse_build(attempt,
               fmt::format("its build uses {}, which is too large to copy, and this system cannot keep a build "
                           "from writing there",
                           host::real_path(link).string()));
}

bool names_word(std::string_view text, const std::string& word) {
  const auto is_edge = [&](std::size_t at) { return at >= text.size() || !is_identifier_part(text[at]); };
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if ((is_edge(at - 1) || (at >= 2 && text[at - 2] == '-')) && is_edge(at + word.size())) return true;
  }
  return false;
}

bool is_temporary(const Path& file) { return is_one_of(file.parent_path().string(), {"/tmp", "/var/tmp", "/dev/shm"}); }

}  // namespace

void refuse_unguarded_writes(const Attempt& attempt, const BuildLook& look, const TreeCopy& copy) {
  const host::Guard guard = host::available_guard();
  for (const Write& write : look.writes_outside) {
    if (guard == host::Guard::none || (guard == host::Guard::landlock && write.of_time_or_rights)) {
      const Path file = write.file.is_absolute() ? write.file.lexically_relative(attempt.copy) : write.file;
      refuse_build(attempt,
                   fmt::format("{} would change {}, outside the copy, and this system cannot keep it from that",
                               file.string(), write.path.string()));
    }
  }
  for (const Path& link : guard == host::Guard::none ? copy.ways_out() : std::vector<Path>()) {
    if (host::is_folder(link) && names_word(look.text, link.filename().string())) refuse_link(attempt, link);
  }
}

void refuse_if_kept_in(const Attempt& attempt, const TreeCopy& copy, const BuildLook& look) {
  const std::vector<Path> ways_out = copy.ways_out();
  if (host::available_guard() == host::Guard::none) {
    for (const Path& link : ways_out) {
      if (names_word(join(attempt.errors), link.filename().string())) refuse_link(attempt, link);
    }
    return;
  }
  const auto refuse_write = [&](const Path& path) {
    refuse_build(attempt, fmt::format("its build writes {}, outside the copy, and was kept from that", path.string()));
  };
  // What came long before the end did not stop it.
  const std::string log = host::end_of_file(attempt.log(), 1U << 14U);
  for (const Pattern::Groups& line : refused_write.search_all(log)) {
    for (const Path& link : ways_out) {
      if (contains(line[0], " " + link.filename().string() + ":")) refuse_write(host::real_path(link));
    }
    const std::vector<Pattern::Groups> words = word_with_a_slash.search_all(line[0]);
    // The first word of a line may be the tool that complains.
    if (words.empty() || words.back()[0].data() == line[0].data()) continue;
    const Path path = host::real_path(attempt.copy / words.back()[0]);
    if (!host::lies_in(path, attempt.folder.path()) && host::may_change(path)) refuse_write(path);
  }
  if (refused_write.search(log) && !look.writes_outside.empty()) refuse_write(look.writes_outside[0].path);
}

void take_absorbed(Attempt& attempt, const host::Enclosure& enclosure) {
  for (const auto& [meant, kept] : enclosure.absorbed()) {
    if (is_temporary(meant) || contains(meant.generic_string(), "/.")) continue;
    // The program would find the user's old one there, or none.
    if (name_of_shared_library.match(meant.filename().string()))
      refuse_build(attempt, fmt::format("its build writes the library {}, outside the copy", meant.string()));
    attempt.absorbed.push_back(meant.string());
    if (!host::is_startable(kept)) continue;
    const Path name = "outside" / meant.relative_path();
    attempt.folder.add_folder(name.parent_path());
    attempt.folder.add_copy(name, kept, std::nullopt);
    attempt.outputs.push_back(attempt.folder.path() / name);
  }
}

}  // namespace fprofdoctor::project
