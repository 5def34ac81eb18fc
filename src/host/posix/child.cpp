#include "host/posix/child.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>

#include "host/files.hpp"
#include "host/posix/guards.hpp"
#include "host/posix/signals.hpp"

namespace fprofdoctor::host {

namespace {

namespace process = boost::process::v2;

/// A Boost.Process initialiser.
struct ChildSetup {
  const Command* command;
  const std::function<void()>* in_child;
  std::vector<const char*> variables;

  template <class Launcher, class... Rest>
  process::error_code on_setup(Launcher& launcher, Rest&&... /*unused*/) {
    launcher.env = variables.data();
    return {};
  }

  template <class Launcher>
  process::error_code on_exec_setup(Launcher& /*launcher*/, const Path& program, const char* const* arguments) {
    restore_inherited_signals();
    (*in_child)();
    if (command->enclosure != nullptr && !enter(*command->enclosure)) return {EPERM, process::system_category()};
    if (!command->directory.empty() && chdir(command->directory.c_str()) != 0)
      return {errno, process::system_category()};
    if (command->memory_cap == 0) return {};
    // The doctor itself may be above the cap, and Boost would still allocate before it starts the program.
    lower_limit(RLIMIT_AS, command->memory_cap);
    execve(program.c_str(), const_cast<char* const*>(arguments), const_cast<char* const*>(variables.data()));
    return {errno, process::system_category()};
  }

  /// Boost would call exit, which runs the doctor's own destructors in the child.
  template <class... Rest>
  [[noreturn]] void on_exec_error(Rest&&... /*unused*/) {
    _exit(127);
  }
};

/// Boost.Process takes SIGCHLD while its objects live, and leaves it at the default.
class KeptChildHandler {
 public:
  KeptChildHandler() { sigaction(SIGCHLD, nullptr, &action_); }
  KeptChildHandler(const KeptChildHandler&) = delete;
  KeptChildHandler& operator=(const KeptChildHandler&) = delete;
  ~KeptChildHandler() { sigaction(SIGCHLD, &action_, nullptr); }

 private:
  struct sigaction action_{};
};

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

std::vector<pid_t> ids_in(const Strings& numbers) {
  std::vector<pid_t> ids;
  for (const std::string& number : numbers) {
    if (const auto id = static_cast<pid_t>(to_number(number).value_or(0)); id > 0) ids.push_back(id);
  }
  return ids;
}

}  // namespace

void lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

void write_all(int descriptor, const char* bytes, ssize_t size) {
  for (ssize_t written = 0; size > 0 && (written = write(descriptor, bytes, static_cast<std::size_t>(size))) > 0;
       size -= written)
    bytes += written;
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  read_end_ = ends[0];
  write_end_ = ends[1];
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  fcntl(read_end_, F_SETFL, O_NONBLOCK);
}

Pipe::~Pipe() {
  close_write_end();
  if (read_end_ >= 0) close(read_end_);
}

void Pipe::close_write_end() {
  if (write_end_ >= 0) close(std::exchange(write_end_, -1));
}

std::string Pipe::take() {
  if (read_end_ < 0) return "";
  std::string bytes(65536, '\0');
  const ssize_t size = read(read_end_, bytes.data(), bytes.size());
  if (size == 0) close(std::exchange(read_end_, -1));
  bytes.resize(size > 0 ? static_cast<std::size_t>(size) : 0);
  return bytes;
}

std::optional<pid_t> start_child(const Command& command, const std::function<void()>& in_child, Execution& execution,
                                 Descriptors descriptors) {
  execution.command = command.words;
  const std::optional<Path> program = command.environment.find(command.words.at(0));
  if (!program) {
    execution.reason = contains(command.words[0], "/") && is_file(command.words[0])
                           ? "it is not marked as executable: chmod +x"
                           : fmt::format("there is no program named {}", command.words[0]);
    return std::nullopt;
  }
  const Strings entries = command.environment.entries();
  ChildSetup setup{&command, &in_child, {}};
  for (const std::string& entry : entries) setup.variables.push_back(entry.c_str());
  setup.variables.push_back(nullptr);

  const KeptChildHandler kept;
  boost::asio::io_context context;
  process::error_code error;
  process::posix::default_launcher launcher;
  for (const std::string& name : descriptors == Descriptors::inherited ? names_in("/dev/fd") : Strings()) {
    const auto descriptor = static_cast<int>(to_number(name).value_or(0));
    if (descriptor > STDERR_FILENO && fcntl(descriptor, F_GETFD) == 0) launcher.fd_whitelist.push_back(descriptor);
  }
  const Strings arguments(command.words.begin() + 1, command.words.end());
  process::process child = launcher(context, error, *program, arguments, setup);
  if (!error) {
    // The caller waits for it, since only wait4 tells how much CPU time it used.
    const pid_t id = child.id();
    child.detach();
    return id;
  }
  if (launcher.pid > 0) waitpid(launcher.pid, nullptr, 0);
  const std::string start = try_read_file(*program, 128).value_or("");
  if (error.value() == ENOEXEC && !start.empty() && !contains(start, std::string_view("\0", 1))) {
    // A shell runs a script that lacks its #! line, so the user's own builds work with one.
    Command script = command;
    script.words = Strings{"/bin/sh", program->string()} + arguments;
    return start_child(script, in_child, execution, descriptors);
  }
  execution.reason = error.value() == ENOENT ? "its interpreter or loader does not exist" : error.message();
  return std::nullopt;
}

std::vector<pid_t> threads_of(pid_t thread) { return ids_in(names_in(fmt::format("/proc/{}/task", thread))); }

std::vector<pid_t> children_of_thread(pid_t thread) {
  return ids_in(split_words(try_read_file(fmt::format("/proc/{0}/task/{0}/children", thread)).value_or("")));
}

std::vector<pid_t> children_of(pid_t process) {
  std::vector<pid_t> children;
  for (const pid_t thread : threads_of(process))
    std::ranges::copy(children_of_thread(thread), std::back_inserter(children));
  return children;
}

std::set<pid_t> tree_of(pid_t process) {
  std::set<pid_t> tree;
  for (std::vector<pid_t> waiting{process}; !waiting.empty();) {
    const pid_t next = waiting.back();
    waiting.pop_back();
    if (tree.insert(next).second) std::ranges::copy(children_of(next), std::back_inserter(waiting));
  }
  return tree;
}

void kill_tree(pid_t child) {
  const std::set<pid_t> victims = tree_of(child);
  kill(-child, SIGKILL);
  for (const pid_t victim : victims) kill(victim, SIGKILL);
}

std::string signal_name(int signal) {
  static const std::map<int, std::string> names{
      {SIGABRT, "SIGABRT"}, {SIGALRM, "SIGALRM"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGHUP, "SIGHUP"},
      {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"}, {SIGPIPE, "SIGPIPE"}, {SIGPROF, "SIGPROF"},
      {SIGQUIT, "SIGQUIT"}, {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}, {SIGUSR1, "SIGUSR1"},
      {SIGUSR2, "SIGUSR2"}, {SIGXCPU, "SIGXCPU"}, {SIGXFSZ, "SIGXFSZ"}};
  const auto found = names.find(signal);
  return found == names.end() ? fmt::format("signal {}", signal) : found->second;
}

void record_ending(Execution& execution, int wait_status) {
  const bool signalled = WIFSIGNALED(wait_status);
  execution.ending = signalled ? Execution::Ending::signalled : Execution::Ending::exited;
  execution.code = signalled ? WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
  if (signalled) execution.reason = signal_name(execution.code);
}

Execution ending_of(int wait_status) {
  Execution ending;
  record_ending(ending, wait_status);
  return ending;
}

Execution ending_of(const siginfo_t& news) {
  return ending_of(news.si_code == CLD_EXITED ? news.si_status << 8 : news.si_status);
}

void record_usage(Execution& execution, const rusage& usage) {
  execution.user_seconds = seconds_of(usage.ru_utime);
  execution.system_seconds = seconds_of(usage.ru_stime);
}

}  // namespace fprofdoctor::host
