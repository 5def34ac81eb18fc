#include "host/proc.hpp"

#include <array>
#include <bit>

#include "base/bytes.hpp"
#include "host/platform.hpp"
#include "host/windows/watched.hpp"
// They need windows.h first.
#include <psapi.h>
#include <winternl.h>

namespace fprofdoctor::host {

namespace {

constexpr DWORD longest_path = 32768;

WatchedProcess* process_of(int id) {
  const auto thread = watched().threads.find(id);
  const auto process = watched().processes.find(thread == watched().threads.end() ? id : thread->second.process);
  return process == watched().processes.end() ? nullptr : &process->second;
}

HANDLE handle_of(int id) { return process_of(id) == nullptr ? nullptr : process_of(id)->handle.get(); }

PROCESS_BASIC_INFORMATION basics_of(int id) {
  PROCESS_BASIC_INFORMATION basics{};
  NtQueryInformationProcess(handle_of(id), ProcessBasicInformation, &basics, sizeof basics, nullptr);
  return basics;
}

std::uint64_t number_at(int id, std::uint64_t address, unsigned size) {
  const std::string bytes = read_memory(id, address, size);
  return ByteView{bytes}.number(0, size);
}

/// `read` is GetThreadTimes or GetProcessTimes. A clock never goes back, though Wine forgets that of an ended thread.
ProcessStatus later_of(const ProcessStatus& known, decltype(GetThreadTimes) read, HANDLE handle) {
  std::array<FILETIME, 4> times{};
  read(handle, times.data(), &times[1], &times[2], &times[3]);
  return {std::max(known.user_seconds, seconds_of(times[3])), std::max(known.system_seconds, seconds_of(times[2]))};
}

}  // namespace

Watched& watched() {
  static Watched all;
  return all;
}

void watch_process(int id) {
  WatchedProcess& process = watched().processes[id];
  process.handle =
      owned(OpenProcess(SYNCHRONIZE | PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, static_cast<DWORD>(id)));
  process.parent = static_cast<int>(basics_of(id).InheritedFromUniqueProcessId);
  std::wstring name(longest_path, L'\0');
  DWORD size = longest_path;
  if (QueryFullProcessImageNameW(process.handle.get(), 0, name.data(), &size) != 0)
    process.program = name.substr(0, size);
}

void update_times(WatchedThread& thread) {
  const ProcessStatus now = later_of(thread.times, GetThreadTimes, thread.handle.get());
  ProcessStatus& sum = watched().processes.at(thread.process).times;
  sum.user_seconds += now.user_seconds - thread.times.user_seconds;
  sum.system_seconds += now.system_seconds - thread.times.system_seconds;
  thread.times = now;
}

std::optional<ProcessStatus> process_status(int id) {
  // Wine answers with the doctor's own times.
  static const bool only_threads_tell = describe_system().under_wine;
  const WatchedProcess* process = process_of(id);
  if (process == nullptr) return std::nullopt;
  return only_threads_tell ? process->times : later_of(process->times, GetProcessTimes, process->handle.get());
}

std::optional<ProcessStatus> thread_status(int thread) {
  const auto found = watched().threads.find(thread);
  return found == watched().threads.end() ? std::nullopt : std::optional(found->second.times);
}

Path hold_file(int /*id*/, const std::string& file, bool /*is_program*/) { return file; }
ThreadTimes thread_times(int thread) { return {thread_status(thread).value_or(ProcessStatus()).cpu_seconds()}; }

// These serve only to tell MPI ranks apart, and to follow glibc's GMON_OUT_PREFIX.
Paging paging_of(int /*thread*/) { return {}; }
std::set<unsigned> allowed_cores(int /*id*/) { return {}; }
Strings process_variables(int /*id*/) { return {}; }
Strings command_of(int /*id*/) { return {}; }

std::string read_memory(int id, std::uint64_t address, std::size_t size) {
  std::string bytes(size, '\0');
  SIZE_T read = 0;
  ReadProcessMemory(handle_of(id), std::bit_cast<void*>(address), bytes.data(), size, &read);
  bytes.resize(read);
  return bytes;
}

Path executable_of(int id) { return process_of(id) == nullptr ? Path() : process_of(id)->program; }
Path executable_name(int id) { return executable_of(id); }

/// No call tells it. It is a UNICODE_STRING among the process's parameters.
Path working_folder_of(int id) {
  constexpr std::uint64_t folder_in_parameters = 0x38;
  const auto block = std::bit_cast<std::uint64_t>(basics_of(id).PebBaseAddress);
  const std::uint64_t text = number_at(id, block + offsetof(PEB, ProcessParameters), 8) + folder_in_parameters;
  const std::string bytes = read_memory(id, number_at(id, text + 8, 8), number_at(id, text, 2));
  return Path(std::wstring(reinterpret_cast<const wchar_t*>(bytes.data()), bytes.size() / 2)).parent_path();
}

Lineage lineage_of(int thread) {
  const auto found = watched().threads.find(thread);
  return {found == watched().threads.end() ? thread : found->second.process,
          process_of(thread) == nullptr ? 0 : process_of(thread)->parent};
}

std::optional<Mapping> code_mapping_at(int /*id*/, std::uint64_t /*address*/) { return std::nullopt; }

std::string read_source_of(const Mapping& /*code*/, const Path& /*file*/, std::uint64_t /*address*/,
                           std::size_t /*size*/) {
  return "";
}
bool allows_perf_events() { return false; }
Path file_seen_by(int /*id*/, const std::string& /*file*/, bool /*is_program*/) { return {}; }
std::string file_mapped_as(int /*id*/, const Mapping& /*code*/) { return ""; }

std::vector<Mapping> code_mappings(int id) {
  std::vector<HMODULE> modules(4096);
  DWORD bytes = 0;
  EnumProcessModulesEx(handle_of(id), modules.data(), static_cast<DWORD>(modules.size() * sizeof(HMODULE)), &bytes,
                       LIST_MODULES_ALL);
  modules.resize(std::min(modules.size(), bytes / sizeof(HMODULE)));
  std::vector<Mapping> mappings;
  std::wstring name(longest_path, L'\0');
  for (HMODULE module : modules) {
    MODULEINFO place{};
    if (GetModuleInformation(handle_of(id), module, &place, sizeof place) == 0) continue;
    const auto base = std::bit_cast<std::uint64_t>(place.lpBaseOfDll);
    const DWORD length = GetModuleFileNameExW(handle_of(id), module, name.data(), longest_path);
    // The program comes first, under the name that it was started by.
    mappings.push_back({base, base + place.SizeOfImage, base,
                        module == modules[0] ? executable_name(id).string() : to_utf8({name.data(), length})});
  }
  std::ranges::sort(mappings, {}, &Mapping::start);
  return mappings;
}

}  // namespace fprofdoctor::host
