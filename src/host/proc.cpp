#include "host/proc.hpp"

#include <cstdlib>
#include <map>

#include "base/pattern.hpp"
#include "host/files.hpp"

namespace fprofdoctor::host {

namespace {

/// Tgid: 4711
const Pattern thread_group_line(R"((?m)^Tgid:\s*(\d+))");
/// 55d0c0de1000-55d0c0de2000 r-xp 00001000 fe:00 1234    /home/ann/my app
const Pattern mapping_line(R"((\w+)-(\w+) ..(.). \S+ \S+ \S+ *(.*))");

std::string proc_file(int id, const char* name) { return try_read_file(proc_folder(id) / name).value_or(""); }
std::uint64_t number_in(std::string_view text, int base = 10) {
  return std::strtoull(std::string(text).c_str(), nullptr, base);
}

}  // namespace

Path proc_folder(int id) { return fmt::format("/proc/{}", id); }

Path proc_link(int id, const char* name) {
  std::error_code error;
  return std::filesystem::read_symlink(proc_folder(id) / name, error);
}

std::optional<ProcessStatus> process_status(int id) {
  const std::string text = proc_file(id, "stat");
  // The name in brackets may hold anything. After it comes field 3 of proc(5).
  const std::vector<std::string_view> fields = split_fields(std::string_view(text).substr(text.rfind(')') + 1));
  if (fields.size() < 32) return std::nullopt;
  const auto field = [&](std::size_t number) { return number_in(fields[number - 3]); };
  // Linux fixes both of these on every processor that the doctor can trace.
  constexpr double rate = 100;
  constexpr unsigned sigprof = 27;
  constexpr std::uint64_t timer = std::uint64_t{1} << (sigprof - 1);
  return ProcessStatus{static_cast<double>(field(14)) / rate, static_cast<double>(field(15)) / rate,
                       (field(32) & timer) != 0, (field(33) & timer) != 0};
}

ThreadTimes thread_times(const Path& proc_folder) {
  const std::string text = try_read_file(proc_folder / "schedstat").value_or("");
  const std::vector<std::string_view> fields = split_fields(text);
  if (fields.size() < 2) return {};
  return {static_cast<double>(number_in(fields[0])) / 1e9, static_cast<double>(number_in(fields[1])) / 1e9};
}

int process_of_thread(int thread) {
  const std::string text = proc_file(thread, "status");
  const auto found = thread_group_line.search(text);
  return found ? static_cast<int>(number_in((*found)[1])) : thread;
}

std::optional<std::string> process_variable(int id, std::string_view name) {
  const std::string text = proc_file(id, "environ");
  for (const std::string_view entry : split(text, '\0')) {
    if (entry.starts_with(name) && entry.substr(name.size()).starts_with('='))
      return std::string(entry.substr(name.size() + 1));
  }
  return std::nullopt;
}

std::vector<Mapping> code_mappings(int id) {
  const std::string text = proc_file(id, "maps");
  std::vector<Mapping> mappings;
  std::map<std::string_view, std::uint64_t> bases;
  for (const std::string_view line : split_lines(text)) {
    const auto found = mapping_line.match(line);
    if (!found) continue;
    const auto [whole, first, end, executable, file, unused] = *found;
    const std::uint64_t start = number_in(first, 16);
    // lld maps the file's first page again for each small segment.
    const std::uint64_t base = bases.try_emplace(file, start).first->second;
    if (executable == "x") mappings.push_back({start, number_in(end, 16), base, std::string(file)});
  }
  return mappings;
}

}  // namespace fprofdoctor::host
