#include "checks/shared/costs.hpp"

namespace fprofdoctor::checks::fresh_pages {

namespace {

Fix keeping_fix() {
  return {"Have the allocator keep the memory that is freed",
          {set_variable("MALLOC_TRIM_THRESHOLD_", "1000000000"), set_variable("MALLOC_MMAP_MAX_", "0")}};
}

Fix huge_pages_fix() {
  return {"Ask for huge pages, which helps allocated arrays and not static ones, from glibc 2.35 on",
          {set_variable("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")}};
}

/// Whether memory is freed and then touched again.
enum class Reuse : std::uint8_t { none, unknown, seen };

/// About 1 if each page is touched once, and 2 if it is read before it is written. A huge page has one fault in all.
std::optional<double> faults_for_each_page(const Paging& paging) {
  if (paging.peak_bytes == 0) return std::nullopt;
  return static_cast<double>(paging.faulted_bytes) / static_cast<double>(paging.peak_bytes);
}

bool has_huge_pages(const Paging& paging) { return faults_for_each_page(paging).value_or(1) < 0.5; }

/// Arrays that are freed at the end go back to the system too, so that alone shows nothing.
Reuse reuse_in(const Paging& paging, double seconds, double seconds_giving_back) {
  const std::optional<double> faults = faults_for_each_page(paging);
  // Huge pages have few faults however often they are taken. But no machine needs this long to clear them once.
  constexpr double least_bytes_a_second = 1e8;
  const bool is_too_long_for_once = faults && seconds > static_cast<double>(paging.peak_bytes) / least_bytes_a_second;
  if (is_too_long_for_once || faults.value_or(0) > 2.5) return Reuse::seen;
  if (faults && *faults < 1.25 && !has_huge_pages(paging)) return Reuse::none;
  return seconds_giving_back >= 0.02 * seconds ? Reuse::seen : Reuse::unknown;
}

void add_cures(Finding& finding, const Paging& paging, Reuse reuse) {
  if (reuse == Reuse::none) {
    finding.evidence.push_back(
        fmt::format("The run takes its {} of memory only once, so keeping freed memory would not help.",
                    size_text(paging.peak_bytes)));
  } else if (faults_for_each_page(paging).value_or(0) > 1) {
    finding.evidence.push_back(fmt::format("The run takes {} of new pages, and holds at most {} at once.",
                                           size_text(paging.faulted_bytes), size_text(paging.peak_bytes)));
  }
  if (reuse == Reuse::seen) finding.fixes.push_back(keeping_fix());
  if (!has_huge_pages(paging)) finding.fixes.push_back(huge_pages_fix());
  finding.fixes.push_back({reuse == Reuse::none
                               ? "If the arrays are larger than the problem needs, make them smaller"
                               : "If the array is allocated again and again, allocate it once and keep it"});
}

/// Without many faults, huge pages can still shorten the processor's search for each page.
Outcome judge_size_of_pages(const Facts& facts, const Profile& recorded) {
  const Costs costs(recorded, [](const StackTime& time) { return time.library.empty() ? time.seconds : 0; });
  if (!facts.setup().tries_cures || !costs.matters()) return passed("little of the time is in page faults");
  const Profile::Index line = costs.costliest_line_of_costliest_routine();
  Finding finding = costs.reason(line, "is in code whose data lies in small pages of memory");
  finding.evidence = {fmt::format("The costliest place is {}.", place_text(recorded, line))};
  finding.fixes = {huge_pages_fix()};
  finding.needs_gain = true;
  return finding;
}

Outcome judge(const Facts& facts) {
  const Profile& recorded = need_recording(facts);
  if (recorded.modules.at(0).ends_with(".exe")) return unknown("Windows does not tell where page faults happen");
  // Code that makes no system call is in the kernel only for page faults.
  const LibraryRoutines touching(recorded, [](std::string_view symbol) {
    return contains_any(symbol, {"memset", "memcpy", "memmove", "alloc"}) || symbol.starts_with("_Z");
  });
  const LibraryRoutines returning(
      recorded, [](std::string_view symbol) { return contains_any(symbol, {"munmap", "brk", "madvise", "mremap"}); });
  const Costs given_back(recorded, [&](const StackTime& time) {
    return !time.library.empty() && returning.holds(time.library[0]) ? time.kernel_seconds : 0;
  });
  Costs costs(recorded, [&](const StackTime& time) {
    return time.library.empty() || touching.holds(time.library[0]) || returning.holds(time.library[0])
               ? time.kernel_seconds
               : 0;
  });
  if (!costs.matters()) return judge_size_of_pages(facts, recorded);
  const Profile::Index line = costs.costliest_line();
  Finding finding = costs.reason(line, "is in the kernel, which clears each page of memory when it is first touched");
  finding.evidence = {costs.where()};
  const Reuse reuse = reuse_in(recorded.run.paging, costs.seconds(), given_back.seconds());
  if (reuse != Reuse::none && given_back.seconds() > 0)
    finding.evidence.push_back(
        fmt::format("Memory goes back to the system at {}.", place_text(recorded, given_back.costliest_line())));
  add_cures(finding, recorded.run.paging, reuse);
  return finding;
}

}  // namespace

Rule rule() { return speed_rule(judge); }

}  // namespace fprofdoctor::checks::fresh_pages
