#include <dlfcn.h>
#include <pwd.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/pattern.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "host/identity.hpp"
#include "host/obstacle.hpp"
#include "host/platform.hpp"
#include "host/proc.hpp"
#include "host/system.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace fprofdoctor::host {

namespace {

/// PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"
const Pattern pretty_name(R"((?m)^PRETTY_NAME="?([^"\n]*))");

std::string distribution() {
  const std::string release = try_read_file("/etc/os-release").value_or("");
  return std::string(pretty_name.capture(release));
}

std::string c_library_version() {
#ifdef _CS_GNU_LIBC_VERSION
  std::array<char, 64> text{};
  if (confstr(_CS_GNU_LIBC_VERSION, text.data(), text.size()) > 0) return text.data();
#endif
  return "";
}

/// Looked for in fixed places, since PATH may be the very thing that is wrong.
std::string package_manager() {
  for (const char* program : {"/usr/bin/apt", "/usr/bin/dnf", "/usr/bin/yum", "/usr/bin/zypper", "/usr/bin/pacman",
                              "/sbin/apk", "/opt/homebrew/bin/brew", "/usr/local/bin/brew"}) {
    if (access(program, X_OK) == 0) return std::string(base_name(program));
  }
  return "";
}

}  // namespace

Strings program_arguments(int count, char** values) { return {values + std::min(count, 1), values + count}; }

Path own_program() { return real_path("/proc/self/exe"); }

std::vector<Strings> commands_of_ancestors() {
  std::vector<Strings> commands;
  for (int id = getppid(); id > 1; id = lineage_of(id).parent) commands.push_back(command_of(id));
  return commands;
}

bool has_window_of_its_own() { return false; }

Strings inherited_variables() {
  Strings entries;
  for (char* const* entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

std::string variable_key(const std::string& name) { return name; }

Strings split_search_path(const std::string& value) {
  Strings folders;
  if (value.empty()) return folders;
  for (const std::string_view entry : split(value, ':')) folders.emplace_back(entry.empty() ? "." : entry);
  return folders;
}

std::optional<Path> program_at(const Path& path, const Environment& /*environment*/) {
  if (is_file(path) && access(path.c_str(), X_OK) == 0) return path;
  return std::nullopt;
}

std::string program_name(const std::string& file_name) { return file_name; }

Path true_spelling(const Path& path) { return path; }

bool make_private_folder(const Path& folder, std::error_code& error) {
  if (mkdir(folder.c_str(), S_IRWXU) == 0) return true;
  error.assign(errno, std::generic_category());
  return false;
}

std::optional<Obstacle> obstacle_to_writing(const Path& file) {
  if (std::error_code error; std::filesystem::is_symlink(file, error)) return Obstacle::link;
  if (is_folder(file)) return Obstacle::folder;
  if (is_file(file)) return access(file.c_str(), W_OK) == 0 ? std::nullopt : std::optional(Obstacle::read_only_file);
  if (!is_folder(folder_of(file))) return Obstacle::no_folder;
  return access(folder_of(file).c_str(), W_OK) == 0 ? std::nullopt : std::optional(Obstacle::read_only_folder);
}

bool allows_programs([[maybe_unused]] const Path& folder) {
#ifdef ST_NOEXEC
  struct statvfs status{};
  if (statvfs(folder.c_str(), &status) == 0) return (status.f_flag & ST_NOEXEC) == 0;
#endif
  return true;
}

bool is_in_c_library(const std::string& name) { return dlsym(RTLD_DEFAULT, name.c_str()) != nullptr; }

System describe_system() {
  utsname names{};
  uname(&names);
  const std::string kernel = names.sysname;
  const std::string maker = distribution();
  return {.kind = kernel == "Darwin" ? System::Kind::macos : System::Kind::unix_like,
          .description = fmt::format("{}{} {}, {}", maker.empty() ? "" : maker + ", ", kernel,
                                     std::string_view(names.release), std::string_view(names.machine)),
          .machine = names.machine,
          .c_library = c_library_version(),
          .package_manager = package_manager(),
          .working_directory = working_directory()};
}

std::string host_name() {
  utsname names{};
  return uname(&names) == 0 ? names.nodename : "";
}

double changed_time(const Path& file) {
  struct stat status{};
  return std::max(modified_time(file), stat(file.c_str(), &status) == 0 ? static_cast<double>(status.st_ctime) : 0);
}

Identity identity() {
  const Environment environment = Environment::current();
  Identity who{.users = {environment.get("USER"), environment.get("LOGNAME")},
               .hosts = {environment.get("HOSTNAME")},
               .homes = {environment.get("HOME")}};
  for (const char* name : {"HOME", "USER"}) who.variables[name] = environment.get(name);
  if (environment.has("HOME")) who.homes.push_back(real_path(environment.get("HOME")).string());
  if (const passwd* account = getpwuid(geteuid())) {
    who.users.emplace_back(account->pw_name);
    who.homes.emplace_back(account->pw_dir);
  }
  who.hosts.push_back(host_name());
  return who;
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool enable_colour() { return Environment::current().get("TERM") != "dumb"; }

bool write_to(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace fprofdoctor::host
