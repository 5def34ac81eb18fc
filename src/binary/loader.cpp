// Follows each loader's search order. Both loaders pass over a file that is for another processor.
#include "binary/loader.hpp"

#include <deque>
#include <set>

#include "binary/code.hpp"
#include "binary/library_routines.hpp"
#include "binary/read_image.hpp"
#include "host/files.hpp"

namespace fprofdoctor::binary {

namespace {

bool loads_plugins(const Image& image) {
  return std::ranges::any_of(
      image.imports, [](const Import& import) { return is_one_of(import.name, {"dlopen", "dlmopen", "dlsym"}); });
}

/// Constructors and BLOCK DATA, which a linker leaves behind in an archive. The C library adds one constructor.
bool has_unreferenced_parts(const Image& library) {
  const Section* constructors = library.section(".init_array");
  const Section* data = library.section(".data");
  const auto is_set_common_block = [&](const Symbol& symbol) {
    return symbol.binding == Symbol::Binding::global && symbol.name.ends_with('_') &&
           data->range.holds(symbol.address) && symbol.size > 0;
  };
  return (constructors != nullptr && constructors->range.size() > library.pointer_size) ||
         (data != nullptr && std::ranges::any_of(library.symbols, is_set_common_block));
}

using Folders = std::vector<Path>;

bool is_part_of_windows(const std::string& library) {
  const std::string name = lower(Path(library).stem().string());
  return starts_with_any(name, {"api-ms-", "ext-ms-"}) ||
         is_one_of(name, {"kernel32", "msvcrt", "ucrtbase", "ntdll", "user32", "advapi32", "shell32", "ws2_32", "gdi32",
                          "ole32", "bcrypt"});
}

/// What `user` takes from the library of this name, and `library` does not have.
Strings lacking_in(const Image& library, const std::string& name, const Image& user) {
  Strings lacks;
  const std::set<std::string_view> exports(library.exports.begin(), library.exports.end());
  // A versioned symbol may have moved to another library, so only a missing version is sure to stop an ELF program.
  for (const Import& import : user.imports) {
    if (user.format != Format::elf && import.library == name && !import.weak && !exports.contains(import.name))
      lacks.push_back(import.name);
  }
  for (const auto& [file, version] : user.loader.needed_versions) {
    if (file == name && !library.loader.versions.empty() && !has_word(library.loader.versions, version))
      lacks.insert(lacks.begin(), "version " + version);
  }
  return lacks;
}

std::string expanded(std::string_view text, std::string_view variable, std::string_view value) {
  return replace_all(replace_all(text, fmt::format("${{{}}}", variable), value), fmt::format("${}", variable), value);
}

/// $LIB: lib64, or on Debian lib/x86_64-linux-gnu. The loader itself lies there.
std::string library_folder_of(const Image& program) {
  const std::string folder = host::real_path(program.loader.interpreter).parent_path().generic_string();
  const std::size_t start = folder.rfind("/lib");
  return start == std::string::npos ? "lib" : folder.substr(start + 1);
}

class Loader {
 public:
  Loader(const Image& program, const Surroundings& around)
      : around_(around), program_(program), system_(around.system) {
    const char* on_windows = system_.kind == host::System::Kind::windows ? "PATH" : "WINEPATH";
    result_.variable = program_.format == Format::pe ? on_windows : "LD_LIBRARY_PATH";
    result_.value = around.environment.get(result_.variable);
  }

  LibrarySearch search() && {
    constexpr std::size_t most_libraries = 200;
    for (std::deque<const Image*> waiting{&program_}; !waiting.empty() && loaded_.size() < most_libraries;
         waiting.pop_front()) {
      for (const std::string& name : waiting.front()->libraries) {
        if (const Image* library = load(name, *waiting.front())) {
          loaded_by_[library] = waiting.front();
          waiting.push_back(library);
        }
      }
    }
    return std::move(result_);
  }

 private:
  /// Returns the library if it is loaded for the first time.
  const Image* load(const std::string& name, const Image& user) {
    if (program_.format == Format::pe && is_part_of_windows(name)) return nullptr;
    const auto [entry, is_new] = loaded_.try_emplace(program_.format == Format::pe ? lower(name) : name);
    const Folders folders = program_.format == Format::pe ? windows_order() : elf_order(name, user);
    if (is_new) entry->second = first_copy(name, folders, nullptr);
    const std::optional<Image>& winner = entry->second;
    const Strings lacks = winner ? lacking_in(*winner, name, user) : Strings();
    if (winner && lacks.empty()) {
      result_.found += is_new ? 1U : 0U;
      if (is_new && program_.format == Format::elf && !is_runtime_library(name)) describe(name, *winner, user);
      // Windows' own files lead to others by rules of their own.
      const bool is_systems = !system_folder().empty() && host::same_file(winner->path.parent_path(), system_folder());
      return is_new && !is_systems ? &*winner : nullptr;
    }
    if (!is_new && !winner) return nullptr;
    std::optional<Image> right = first_copy(name, folders, &user);
    if (!right) right = first_copy(name, around_.other_places(name), &user);
    result_.faults.push_back({name, user.name(), winner ? std::optional(winner->path) : std::nullopt, lacks,
                              right ? std::optional(host::real_path(right->path.parent_path()) / name) : std::nullopt});
    return nullptr;
  }

  void describe(const std::string& name, const Image& library, const Image& user) {
    const Path archive = library.path.parent_path() / (name.substr(0, name.find(".so")) + ".a");
    result_.libraries.push_back(
        {name, host::real_path(library.path).filename().string(), !is_installed(library, library.path),
         std::ranges::any_of(library.imports, is_hook_name, &Import::name),
         &user == &program_ && !host::is_file(archive),
         !loads_plugins(program_) && !loads_plugins(library) && !has_unreferenced_parts(library)});
  }

  /// With a `user`, the first that has all that it needs.
  [[nodiscard]] std::optional<Image> first_copy(const std::string& name, const Folders& folders,
                                                const Image* user) const {
    for (const Path& folder : folders) {
      std::optional<Image> copy = try_read_image(file_in(folder, name));
      const bool loadable = copy && copy->format == program_.format && copy->machine_name == program_.machine_name;
      if (loadable && (user == nullptr || lacking_in(*copy, name, *user).empty())) return copy;
    }
    return std::nullopt;
  }

  [[nodiscard]] Path file_in(const Path& folder, const std::string& name) const {
    if (program_.format == Format::elf || system_.kind == host::System::Kind::windows) return folder / name;
    for (const std::string& other : host::names_in(folder)) {
      if (lower(other) == lower(name)) return folder / other;
    }
    return {};
  }

  [[nodiscard]] Path system_folder() const {
    if (program_.format != Format::pe) return {};
    const host::Environment& environment = around_.environment;
    const Path wine =
        environment.has("WINEPREFIX") ? environment.get("WINEPREFIX") : environment.get("HOME") + "/.wine";
    return (system_.kind == host::System::Kind::windows ? system_.windows_folder : wine / "drive_c" / "windows") /
           (program_.pointer_size == 8 ? "system32" : "syswow64");
  }

  [[nodiscard]] Folders windows_order() const {
    Folders folders{host::folder_of(program_.path), system_folder(), system_folder().parent_path()};
    if (around_.starts_here) folders.push_back(system_.working_directory);
    if (result_.variable == "PATH") {
      std::ranges::copy(around_.environment.path(), std::back_inserter(folders));
      return folders;
    }
    for (const std::string_view entry : split(result_.value, ';')) {
      if (!entry.empty())
        folders.emplace_back(replace_all(entry.substr(lower(entry).starts_with("z:") ? 2 : 0), "\\", "/"));
    }
    return folders;
  }

  [[nodiscard]] Folders elf_order(const std::string& name, const Image& user) const {
    if (contains(name, "/")) return {""};
    Folders folders;
    const auto add = [&](std::string_view list, const Image& owner) {
      const std::string origin = host::real_path(owner.path).parent_path().string();
      for (const std::string_view entry : list.empty() ? std::vector<std::string_view>() : split(list, ':')) {
        const Path folder =
            expanded(expanded(expanded(entry, "ORIGIN", origin), "LIB", library_folder_), "PLATFORM", system_.machine);
        // Which of these the processor has is not asked: one that is there was put there to be used.
        for (const char* level : {"x86-64-v4", "x86-64-v3", "x86-64-v2"})
          folders.push_back(folder / "glibc-hwcaps" / level);
        folders.push_back(folder);
      }
    };
    // DT_RPATH serves all that is loaded below its owner, unless that has a DT_RUNPATH.
    for (const Image* owner = &user; owner != nullptr && user.loader.run_path.empty(); owner = loaded_by_.at(owner)) {
      if (owner->loader.run_path.empty()) add(owner->loader.old_run_path, *owner);
    }
    add(result_.value, user);
    add(user.loader.run_path, user);
    // The cache holds whole paths as plain strings.
    for (const std::string_view path : split(loader_cache_, '\0')) {
      if (path.starts_with('/') && base_name(path) == name) folders.push_back(Path(path).parent_path());
    }
    folders.insert(folders.end(), {host::real_path(program_.loader.interpreter).parent_path(), "/lib64", "/usr/lib64",
                                   "/lib", "/usr/lib"});
    // glibc reaches it only through the cache.
    if (contains(program_.loader.interpreter, "musl")) folders.emplace_back("/usr/local/lib");
    return folders;
  }

  const Surroundings& around_;
  const Image& program_;
  const host::System& system_;
  std::string loader_cache_ = host::try_read_file("/etc/ld.so.cache").value_or("");
  std::map<std::string, std::optional<Image>> loaded_;
  std::map<const Image*, const Image*> loaded_by_{{&program_, nullptr}};
  std::string library_folder_ = library_folder_of(program_);
  LibrarySearch result_;
};

}  // namespace

LibrarySearch find_libraries(const Image& program, const Surroundings& around) {
  return Loader(program, around).search();
}

}  // namespace fprofdoctor::binary
