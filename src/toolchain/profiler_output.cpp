#include "toolchain/profiler_output.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace fprofdoctor::toolchain {

namespace {

/// calls=12 3
const Pattern callgrind_calls(R"(^calls=(\d+))");

double amount(std::string_view field) { return std::clamp(to_number(field).value_or(0), 0.0, 1e15); }

/// An OpenMP region is called as often as its owner, and must not count twice.
bool is_whole_routine(std::string_view line, std::string_view routine) {
  return contains(line, routine) && !contains(line, "omp");
}

}  // namespace

ProfilerAnswer read_perf_report(std::string_view text, std::string_view routine) {
  ProfilerAnswer answer;
  for (const std::string_view line : split_lines(text)) {
    const std::vector<std::string_view> fields = split_fields(line);
    if (fields.size() < 3 || !fields[0].ends_with('%')) continue;
    answer.total += amount(fields[1]);
    if (contains(line, routine)) answer.routine += amount(fields[1]);
  }
  return answer;
}

ProfilerAnswer read_gprofng_report(std::string_view text, std::string_view routine) {
  ProfilerAnswer answer;
  for (const std::string_view line : split_lines(text)) {
    const std::vector<std::string_view> fields = split_fields(line);
    if (fields.size() < 2) continue;
    if (fields.back() == "<Total>") answer.total = amount(fields[0]);
    if (contains(line, routine)) answer.routine += amount(fields[0]);
  }
  return answer;
}

ProfilerAnswer read_callgrind_file(std::string_view text, std::string_view routine) {
  ProfilerAnswer answer;
  bool is_callee = false;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with("cfn=")) is_callee = is_whole_routine(line, routine);
    if (is_callee && line.starts_with("calls="))
      answer.calls += static_cast<std::uint64_t>(amount(callgrind_calls.capture(line)));
  }
  return answer;
}

ProfilerAnswer read_gcov_file(std::string_view text, std::string_view routine) {
  ProfilerAnswer answer;
  for (const std::string_view line : split_lines(text)) {
    const std::vector<std::string_view> fields = split_fields(line);
    if (fields.size() > 3 && fields[0] == "function" && is_whole_routine(fields[1], routine))
      answer.calls += static_cast<std::uint64_t>(amount(fields[3]));
  }
  return answer;
}

}  // namespace fprofdoctor::toolchain
