#include <algorithm>

#include "base/shell.hpp"
#include "host/enclosure.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "host/identity.hpp"
#include "host/obstacle.hpp"
#include "host/platform.hpp"
#include "host/system.hpp"
#include "host/windows/win32.hpp"

namespace fprofdoctor::host {

namespace {

/// For the many calls that fill a buffer and return the length.
template <class Call>
std::string text_from(const Call& call) {
  std::wstring text(32768, L'\0');
  text.resize(std::min<std::size_t>(call(text.data(), static_cast<DWORD>(text.size())), text.size()));
  return to_utf8(text);
}

}  // namespace

Path own_program() {
  return text_from([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); });
}

Strings inherited_variables() {
  Strings entries;
  wchar_t* block = GetEnvironmentStringsW();
  for (const wchar_t* entry = block; *entry != L'\0'; entry += std::wstring_view(entry).size() + 1)
    entries.push_back(to_utf8(entry));
  FreeEnvironmentStringsW(block);
  return entries;
}

std::string variable_key(const std::string& name) { return upper(name); }

Strings split_search_path(const std::string& value) {
  Strings folders;
  for (const std::string_view entry : split(value, ';')) {
    if (!trim(entry).empty()) folders.push_back(replace_all(trim(entry), "\"", ""));
  }
  return folders;
}

std::optional<Path> program_at(const Path& path, const Environment& environment) {
  const std::string endings = lower(environment.has("PATHEXT") ? environment.get("PATHEXT") : ".com;.exe;.bat;.cmd");
  for (const std::string& ending : split_search_path(endings)) {
    Path candidate = lower(path.string()).ends_with(ending) ? path : Path(path.string() + ending);
    if (is_one_of(ending, {".com", ".exe", ".bat", ".cmd"}) && is_file(candidate)) return candidate;
  }
  return std::nullopt;
}

std::string program_name(const std::string& file_name) {
  const std::string name = lower(file_name);
  return ends_with_any(name, {".com", ".exe", ".bat", ".cmd"}) ? name.substr(0, name.size() - 4) : name;
}

Path true_spelling(const Path& path) {
  const Handle file = owned(CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                        nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  const std::string name =
      file ? text_from([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.get(), text, size, 0); })
           : "";
  if (name.starts_with(R"(\\?\UNC\)")) return "\\" + name.substr(7);
  return name.starts_with(R"(\\?\)") ? Path(name.substr(4)) : path;
}

bool make_private_folder(const Path& folder, std::error_code& error) {
  // The temporary folder is already the user's own.
  if (CreateDirectoryW(folder.c_str(), nullptr) != 0) return true;
  error.assign(static_cast<int>(GetLastError()), std::system_category());
  return false;
}

std::optional<Obstacle> obstacle_to_writing(const Path& file) {
  if (is_folder(file)) return Obstacle::folder;
  const bool is_read_only = is_file(file) && (GetFileAttributesW(file.c_str()) & FILE_ATTRIBUTE_READONLY) != 0;
  return is_read_only ? std::optional(Obstacle::read_only_file) : std::nullopt;
}

bool allows_programs(const Path& /*folder*/) { return true; }

bool is_in_c_library(const std::string& name) {
  return GetProcAddress(GetModuleHandleW(L"msvcrt.dll"), name.c_str()) != nullptr;
}

System describe_system() {
  // GetVersionEx tells a program only of the versions that its manifest names.
  OSVERSIONINFOW version{.dwOSVersionInfoSize = sizeof(OSVERSIONINFOW)};
  system_function<LONG WINAPI(OSVERSIONINFOW*)>("RtlGetVersion")(&version);
  std::string description = fmt::format("Windows {}.{} build {}, x86_64", version.dwMajorVersion,
                                        version.dwMinorVersion, version.dwBuildNumber);
  const auto wine_version = system_function<const char*()>("wine_get_version");
  if (wine_version != nullptr) description += fmt::format(", under Wine {}", wine_version());
  return {.kind = System::Kind::windows,
          .description = description,
          .machine = "x86_64",
          .package_manager = "msys2",
          .working_directory = working_directory(),
          .windows_folder = text_from(GetWindowsDirectoryW),
          .under_wine = wine_version != nullptr};
}

std::string host_name() { return Environment::current().get("COMPUTERNAME"); }
double changed_time(const Path& file) { return modified_time(file); }

Identity identity() {
  const Environment environment = Environment::current();
  const std::string home = environment.get("USERPROFILE");
  const std::string short_home =
      text_from([&](wchar_t* text, DWORD size) { return GetShortPathNameW(to_wide(home).c_str(), text, size); });
  return {.users = {environment.get("USERNAME"), environment.get("USER")},
          .hosts = {environment.get("COMPUTERNAME"), environment.get("HOSTNAME")},
          .homes = {home, short_home, environment.get("HOME")},
          .variables = {{"USERPROFILE", home}, {"USERNAME", environment.get("USERNAME")}},
          .shell = Shell::cmd};
}

Guard available_guard() { return Guard::none; }
std::vector<Path> folders_to_cover(const std::vector<Path>& /*places*/) { return {}; }

}  // namespace fprofdoctor::host
