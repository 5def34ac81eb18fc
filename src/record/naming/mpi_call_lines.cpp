#include "record/naming/mpi_call_lines.hpp"

#include "base/pattern.hpp"
#include "record/source_text.hpp"

namespace fprofdoctor::record {

namespace {

/// mpi_waitall_, mpi_waitall_f08_
const Pattern fortran_binding(R"(^(mpi_\w+?)(?:_f08(?:ts)?)?_+$)");
/// if (n > 0) call mpi_waitall(
const Pattern mpi_call(R"(^(?:[^c*!][^!]*\b)?call\s+(mpi_\w+))");
const Pattern end_of_routine(R"(^\s*(?:end\s*(?:subroutine|function|program|procedure|!|$)|contains\b))");

}  // namespace

std::uint32_t MpiCallLines::line_of(const binary::Module& module, const binary::LineTable::Row& row,
                                    std::string_view callee) {
  const std::string_view routine = fortran_binding.capture(callee);
  if (routine.empty()) return row.line;
  const std::string& file = module.lines().files[row.file];
  const auto [entry, is_new] = sources_.try_emplace(file);
  if (is_new) entry->second = lower(read_source(file, module.image()).text.value_or(""));
  const std::vector<std::string_view> source = split_lines(entry->second);
  if (row.line == 0 || row.line > source.size() || contains(statement_at(source, row.line - 1, file), routine))
    return row.line;
  std::vector<std::uint32_t> calls;
  for (std::uint32_t i = row.line; i < source.size() && !end_of_routine.search(source[i]); ++i) {
    if (mpi_call.capture(source[i]) == routine) calls.push_back(i + 1);
  }
  // Of several, it is the next after the code that stands in front of it.
  const binary::LineTable::Row* before = module.lines().row_at(row.range.start - 1);
  const std::uint32_t reached = before != nullptr && before->file == row.file && calls.size() > 1 ? before->line : 0;
  const auto call = std::ranges::lower_bound(calls, reached);
  return call == calls.end() ? row.line : *call;
}

}  // namespace fprofdoctor::record
