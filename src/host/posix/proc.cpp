#include "host/proc.hpp"
#include "host/register_numbers.hpp"
#include "host/tracer.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <array>
#include <bit>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#ifdef __linux__
#include <sched.h>
#include <sys/auxv.h>
#include <sys/uio.h>
#endif

#include "base/text.hpp"
#include "host/fields.hpp"

namespace fprofdoctor::host {

namespace {

Path proc_folder(int id) { return fmt::format("/proc/{}", id); }

Path proc_link(int id, const char* name) {
  std::error_code error;
  return std::filesystem::read_symlink(proc_folder(id) / name, error);
}

/// It is read often, so without the precautions that a user's file needs.
std::string proc_text(const Path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(text).str();
}
std::string proc_file(int id, const char* name) { return proc_text(proc_folder(id) / name); }
Strings words_in(int id, const char* name) {
  const std::string text = proc_file(id, name);
  const std::vector<std::string_view> words = split(text, '\0');
  return {words.begin(), words.end() - (text.ends_with('\0') || text.empty() ? 1 : 0)};
}

using Line = std::array<char, 1024>;

class OpenFile {
 public:
  explicit OpenFile(const std::string& name) : descriptor_(open(name.c_str(), O_RDONLY | O_CLOEXEC)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(descriptor_); }

  [[nodiscard]] std::string_view line(Line& bytes) const {
    const ssize_t size = pread(descriptor_, bytes.data(), bytes.size(), 0);
    return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
  }

 private:
  int descriptor_;
};

enum class ThreadFile : std::uint8_t { stat, schedstat, syscall };

/// These are read at every tick, and opening one costs more than reading it. The text lasts until the next call.
std::string_view line_of_thread(int thread, ThreadFile file) {
  constexpr std::size_t most_open = 192;
  constexpr std::array names{"stat", "schedstat", "syscall"};
  thread_local Line bytes;
  thread_local std::unordered_map<std::size_t, OpenFile> open_files;
  const std::size_t key = static_cast<std::size_t>(thread) * names.size() + static_cast<std::size_t>(file);
  if (const auto kept = open_files.find(key); kept != open_files.end()) {
    if (const std::string_view text = kept->second.line(bytes); !text.empty()) return text;
    // It may be that of an earlier thread with this id.
    open_files.erase(kept);
  }
  if (open_files.size() == most_open) open_files.clear();
  const std::string name = fmt::format("/proc/{0}/task/{0}/{1}", thread, names.at(static_cast<std::size_t>(file)));
  return open_files.try_emplace(key, name).first->second.line(bytes);
}

/// Threads whose memory the system has refused to show. Yama would note each further try in the kernel's log.
std::unordered_set<int>& closed_threads() {
  thread_local std::unordered_set<int> threads;
  return threads;
}

/// The number of the system call, its six arguments, the stack pointer and the address. A thread that waits for a page
/// has -1 and no arguments.
std::vector<std::uint64_t> call_of(int thread) {
  if (closed_threads().contains(thread)) return {};
  const std::string_view text = line_of_thread(thread, ThreadFile::syscall);
  std::vector<std::uint64_t> words;
  for (const std::string_view field : split_fields(text))
    words.push_back(std::strtoull(std::string(field).c_str(), nullptr, 0));
  return words;
}

[[maybe_unused]] Awaited awaited_through(const Path& descriptor) {
  using Type = std::filesystem::file_type;
  std::error_code error;
  switch (std::filesystem::status(descriptor, error).type()) {
    case Type::fifo: return Awaited::pipe;
    case Type::socket: return Awaited::network;
    case Type::regular:
    case Type::block: return Awaited::disk;
    default: break;
  }
  const std::string name = std::filesystem::read_symlink(descriptor, error).string();
  return starts_with_any(name, {"/dev/tty", "/dev/pts/"}) ? Awaited::terminal : Awaited::unknown;
}

std::uint64_t number_in(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

std::optional<std::uint64_t> number_after(std::string_view label, std::string_view text) {
  const std::size_t at = text.find(label);
  return at == std::string::npos ? std::nullopt : std::optional(number_in(trim(text.substr(at + label.size(), 24))));
}

std::optional<ProcessStatus> status_in(std::string_view text) {
  // The name in brackets may hold anything. After it comes field 3 of proc(5).
  text = trim(text.substr(text.rfind(')') + 1));
  const auto fields = take_fields<37>(text);
  if (fields.back().empty()) return std::nullopt;
  const auto field = [&](std::size_t number) { return number_in(fields.at(number - 3)); };
  // Linux fixes both of these on every processor that the doctor can trace.
  constexpr double rate = 100;
  constexpr unsigned sigprof = 27;
  constexpr std::uint64_t timer = std::uint64_t{1} << (sigprof - 1);
  constexpr std::uint64_t trap = std::uint64_t{1} << (SIGTRAP - 1U);
  return ProcessStatus{static_cast<double>(field(14)) / rate,
                       static_cast<double>(field(15)) / rate,
                       (field(32) & timer) != 0,
                       (field(33) & timer) != 0,
                       fields[0] == "R",
                       fields[0] == "S" || fields[0] == "D",
                       field(34),
                       static_cast<unsigned>(field(39)),
                       ((field(32) | field(33)) & trap) != 0,
                       field(10),
                       field(26) != 0};
}

}  // namespace

Path executable_of(int id) { return proc_folder(id) / "exe"; }
Path executable_name(int id) { return proc_link(id, "exe"); }

Path file_seen_by(int id, const std::string& file, bool is_program) {
  return is_program ? executable_of(id) : proc_folder(id) / ("root" + file);
}

Path hold_file(int id, const std::string& file, bool is_program) {
  constexpr int most_held = 400;
  static int held = 0;
  const Path inside = file_seen_by(id, file, is_program);
  const int descriptor = held < most_held ? open(inside.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  held += descriptor >= 0 ? 1 : 0;
  return descriptor >= 0 ? fmt::format("/proc/self/fd/{}", descriptor) : file;
}

Path working_folder_of(int id) { return proc_link(id, "cwd"); }

std::optional<ProcessStatus> process_status(int id) { return status_in(proc_file(id, "stat")); }

std::optional<ProcessStatus> thread_status(int thread) { return status_in(line_of_thread(thread, ThreadFile::stat)); }

#ifdef __linux__

std::set<unsigned> allowed_cores(int id) {
  cpu_set_t mask{};
  std::set<unsigned> cores;
  for (unsigned core = sched_getaffinity(id, sizeof mask, &mask) == 0 ? 0 : CPU_SETSIZE; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &mask)) cores.insert(core);
  }
  return cores;
}

std::string read_memory(int id, std::uint64_t address, std::size_t size) {
  constexpr std::size_t most_closed = 4096;
  if (closed_threads().size() > most_closed) closed_threads().clear();
  if (closed_threads().contains(id)) return "";
  std::string bytes(size, '\0');
  const iovec here{bytes.data(), size};
  const iovec there{std::bit_cast<void*>(static_cast<std::uintptr_t>(address)), size};
  ssize_t got = process_vm_readv(id, &here, 1, &there, 1, 0);
  // Some containers forbid that call.
  if (got < 0 && (errno == EPERM || errno == ENOSYS)) {
    const int memory = open((proc_folder(id) / "mem").c_str(), O_RDONLY | O_CLOEXEC);
    if (memory < 0 && errno == EACCES) closed_threads().insert(id);
    got = pread(memory, bytes.data(), size, static_cast<off_t>(address));
    close(memory);
  }
  bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
  return bytes;
}

std::string read_source_of(const Mapping& code, const Path& file, std::uint64_t address, std::size_t size) {
  if (!code.holds(address)) return "";
  std::string bytes(std::min<std::uint64_t>(size, code.end - address), '\0');
  // The kernel gives every 64-bit process the same code.
  if (code.file == "[vdso]" && code.start > UINT32_MAX)
    return {std::bit_cast<const char*>(getauxval(AT_SYSINFO_EHDR)) + (address - code.start), bytes.size()};
  std::ifstream source(file, std::ios::binary);
  source.seekg(static_cast<std::streamoff>(code.offset + address - code.start));
  return source.read(bytes.data(), std::ssize(bytes)) ? bytes : "";
}

#else

std::set<unsigned> allowed_cores(int /*id*/) { return {}; }
std::string read_memory(int /*id*/, std::uint64_t /*address*/, std::size_t /*size*/) { return ""; }
std::string read_source_of(const Mapping& /*code*/, const Path& /*file*/, std::uint64_t /*address*/,
                           std::size_t /*size*/) {
  return "";
}

#endif

ThreadTimes thread_times(int thread) {
  std::string_view line = line_of_thread(thread, ThreadFile::schedstat);
  const auto [running, queued] = take_fields<2>(line);
  return {static_cast<double>(number_in(running)) / 1e9, static_cast<double>(number_in(queued)) / 1e9};
}

void look_at_sleeper(int thread, const std::function<void(const Tick&)>& look) {
  const std::vector<std::uint64_t> call = call_of(thread);
  if (call.size() < 3) return;
  Tick tick{
      .thread = thread, .source = Tick::Source::sleep, .address = call.back(), .stack_pointer = call[call.size() - 2]};
  tick.registers.resize(own_register_numbers.count);
  tick.registers[own_register_numbers.stack_pointer] = tick.stack_pointer;
  if (own_register_numbers.address < tick.registers.size()) tick.registers[own_register_numbers.address] = tick.address;
  look(tick);
}

bool waits_for_thread([[maybe_unused]] int thread) {
#ifdef SYS_futex
  const std::vector<std::uint64_t> call = call_of(thread);
  return !call.empty() && call[0] == SYS_futex;
#else
  return false;
#endif
}

Awaited awaited_by([[maybe_unused]] int sleeper) {
#ifdef __linux__
  const std::vector<std::uint64_t> call = call_of(sleeper);
  if (call.size() < 3) return Awaited::unknown;
  // Without a call, it waits for a page of a file.
  if (call.size() == 3) return Awaited::disk;
  switch (call[0]) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep: return Awaited::timer;
    case SYS_futex:
    case SYS_flock:
    case SYS_fcntl: return Awaited::lock;
    case SYS_wait4:
    case SYS_waitid: return Awaited::child;
    case SYS_fsync:
    case SYS_fdatasync:
    case SYS_msync:
    case SYS_close: return Awaited::disk;
    case SYS_connect:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_sendto:
    case SYS_sendmsg: return Awaited::network;
    case SYS_read:
    case SYS_write:
    case SYS_readv:
    case SYS_writev:
    case SYS_pread64:
    case SYS_pwrite64: return awaited_through(proc_folder(sleeper) / "fd" / std::to_string(call[1]));
    default: break;
  }
#endif
  return Awaited::unknown;
}

Lineage lineage_of(int thread) {
  const std::string text = proc_file(thread, "status");
  return {static_cast<int>(number_after("\nTgid:", text).value_or(thread)),
          static_cast<int>(number_after("\nPPid:", text).value_or(0))};
}

Paging paging_of(int thread) {
  const std::optional<std::uint64_t> peak = number_after("\nVmHWM:", proc_file(thread, "status"));
  const std::optional<ProcessStatus> status = process_status(thread);
  if (!peak || !status) return {};
  return {status->page_faults * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)), *peak * 1024};
}

Strings process_variables(int id) { return words_in(id, "environ"); }
Strings command_of(int id) { return words_in(id, "cmdline"); }

std::string file_mapped_as(int id, const Mapping& code) {
  return proc_link(id, fmt::format("map_files/{:x}-{:x}", code.start, code.end).c_str()).string();
}

std::vector<Mapping> code_mappings(int id) { return code_mappings_in(proc_file(id, "maps")); }

}  // namespace fprofdoctor::host
