#include <cmath>
#include <set>

#include "../fuzz/targets.hpp"
#include "base/errors.hpp"
#include "base/short_name.hpp"
#include "binary/demangle.hpp"
#include "binary/library_routines.hpp"
#include "host/proc.hpp"
#include "profile/baseline.hpp"
#include "profile/merge.hpp"
#include "profile/pprof/gzip.hpp"
#include "profile/pprof/pprof.hpp"
#include "record/call_chain.hpp"
#include "record/naming/worker_stacks.hpp"
#include "recorded.hpp"
#include "report/json/json.hpp"
#include "report/reasons.hpp"

namespace fprofdoctor::testing {

namespace {

const ProfileTable::Function& row_named(const std::vector<ProfileTable::Function>& rows, const std::string& name) {
  const auto row = std::ranges::find(rows, name, &ProfileTable::Function::name);
  REQUIRE(row != rows.end());
  return *row;
}

Profile random_recording(Dice& dice) {
  std::vector<std::pair<std::string, double>> stacks(1 + dice.below(12));
  for (auto& [text, weight] : stacks) {
    text = dice.pick({"main ", "START "}) + dice.text({"a ", "b ", "c ", "EXP ", "QSORT ", "größe "}, 6);
    weight = static_cast<double>(1 + dice.below(50));
  }
  Profile profile = recorded(stacks);
  profile.parts[0].rank = 0;
  profile.samples[0].cut = dice.chance(2);
  profile.arcs = {{.count = 1 + dice.below(9), .callee = 0}};
  profile.source_text[{0, 1}] = "x = 1";
  profile.remarks = {"a remark"};
  return profile;
}

/// Without the order of rows that tie.
std::multiset<std::string> lines_of_json(const Profile& profile) {
  const std::string json = render_json(JudgedProfile{table_of(profile, true)});
  std::multiset<std::string> lines;
  for (const std::string_view line : split_lines(json)) lines.insert(replace_all(line, ",", ""));
  return lines;
}

}  // namespace

TEST_CASE("library time goes to the nearest routine and line of the user's, and a recursion counts once") {
  const ProfileTable table =
      table_of(recorded({{"main a b a EXP INNER", 60}, {"main QSORT b", 30}, {"START", 10}}), false);
  CHECK(table.routines[0].name == "a");
  CHECK((table.routines[0].library_seconds == 0.6 && table.routines[0].total_seconds == 0.6));
  CHECK(table.routines[0].callers.at(0).name == "main");
  CHECK(row_named(table.routines, "b").callers.at(1).name == "main");
  CHECK((table.lines[0].line == 2 && table.lines[0].library_routines.at(0).name == "EXP"));
  CHECK((table.functions[0].name == "INNER" && table.ownerless_seconds == 0.1));
  CHECK((table.tree.at(1).name == "a" && table.tree.at(2).name == "EXP [libm.so]"));
}

TEST_CASE("from gmon.out, time is shared out by calls, and a cycle is one") {
  Profile profile = recorded({{"main", 0}, {"a", 10}, {"b", 10}, {"leaf", 80}, {"other", 0}});
  profile.source = Profile::Source::gmon;
  for (const auto& [caller, callee, count] :
       {std::tuple{0U, 1U, 1U}, {1U, 2U, 5U}, {2U, 1U, 4U}, {2U, 3U, 3U}, {0U, 4U, 1U}, {4U, 3U, 1U}})
    profile.arcs.push_back({.count = count, .callee = callee, .caller = caller});
  const ProfileTable table = table_of(profile, false);
  for (const auto& [name, seconds] : {std::pair{"main", 1.0}, {"b", 0.7}, {"other", 0.2}})
    CHECK(std::abs(row_named(table.routines, name).total_seconds - seconds) < 1e-9);
}

TEST_CASE("a change within the sampling error is no change") {
  using enum ProfileTable::Change;
  ProfileTable table =
      table_of(recorded({{"steady", 110}, {"tuned", 20}, {"worse", 90}, {"fresh", 30}, {"blip", 1}}), false);
  compare_with(table, table_of(recorded({{"steady", 100}, {"tuned", 80}, {"worse", 30}, {"old", 40}}), false));
  for (const auto& [name, change] : {std::pair{"steady", same},
                                     {"tuned", faster},
                                     {"worse", slower},
                                     {"fresh", added},
                                     {"old", gone},
                                     {"blip", same}})
    CHECK(row_named(table.functions, name).change == change);
}

TEST_CASE("the length of a recording is not left to chance, as its shares are") {
  using enum ProfileTable::Change;
  const auto compared = [](const Profile& now, const Profile& before) {
    ProfileTable table = table_of(now, false);
    compare_with(table, table_of(before, false));
    return table;
  };
  const ProfileTable longer = compared(recorded({{"main solve", 65}}), recorded({{"main solve", 50}}));
  CHECK(longer.change == slower);
  CHECK(row_named(longer.functions, "solve").change == slower);
  CHECK(report::shifts_in(longer).size() == 1);
  CHECK(compared(recorded({{"solve", 55}}), recorded({{"solve", 50}})).change == same);
  CHECK(compared(recorded({{"solve", 5}}), recorded({{"solve", 3}})).change == same);
  const ProfileTable shuffled = compared(recorded({{"a", 56}, {"b", 44}}), recorded({{"a", 44}, {"b", 56}}));
  CHECK(row_named(shuffled.functions, "a").change == same);

  Profile partly_seen = recorded({{"solve", 47}, {"LOST", 18}});
  partly_seen.functions[1].symbol = "";
  partly_seen.names[1] = {std::string(profile::not_seen)};
  CHECK(row_named(compared(recorded({{"solve", 65}}), partly_seen).functions, "solve").change == same);
  Profile counted_in_ticks = recorded({{"solve", 50}});
  counted_in_ticks.source = Profile::Source::gmon;
  CHECK(compared(recorded({{"solve", 65}}), counted_in_ticks).change == same);
}

TEST_CASE("a worker gets the callers of the thread that started its region") {
  Profile profile = recorded({{"main a GOMP region", 30}, {"main b GOMP region", 10}, {"START region", 40}});
  profile.functions[3].is_region = true;
  give_workers_their_callers(profile, [](Profile::Index /*region*/) { return std::nullopt; });
  const ProfileTable table = table_of(profile, false);
  CHECK(row_named(table.routines, "a").total_seconds == 0.6);
  CHECK(row_named(table.routines, "b").total_seconds == 0.2);
}

TEST_CASE("a recursion is shortened, and keeps every call site and only real calls") {
  Dice dice(31);
  for (int round = 0; round < 300; ++round) {
    CallChain chain;
    std::set<std::uint64_t> sites;
    std::set<std::pair<std::uint64_t, std::uint64_t>> calls;
    const std::size_t kinds = 1 + dice.below(5);
    std::uint64_t last = 99;
    for (int depth = 0; depth < 500; ++depth) {
      const std::uint64_t site = dice.below(kinds);
      chain.add({site});
      sites.insert(site);
      calls.emplace(last, site);
      last = site;
    }
    const std::vector<CallStep>& steps = chain.steps();
    REQUIRE((steps.size() <= kinds * kinds && steps.back().address == last));
    for (std::size_t i = 0; i < steps.size(); ++i) {
      sites.erase(steps[i].address);
      REQUIRE(calls.contains({i == 0 ? 99 : steps[i - 1].address, steps[i].address}));
    }
    REQUIRE(sites.empty());
  }
}

TEST_CASE("a recording opens as it was saved, and a damaged one is refused or read safely") {
  Dice dice(32);
  for (int round = 0; round < 60; ++round) {
    const Profile profile = random_recording(dice);
    const std::string file = write_pprof(profile);
    Strings changed;
    std::ranges::set_symmetric_difference(lines_of_json(read_pprof(file, "a.pprof")), lines_of_json(profile),
                                          std::back_inserter(changed));
    INFO(join(changed));
    REQUIRE(changed.empty());
    CHECK_THROWS_AS(read_pprof(file.substr(0, dice.below(file.size())), "a.pprof"), InputError);
    for (int damage = 0; damage < 20; ++damage)
      fuzzing::target_named("recordings")(dice.damaged(gunzipped(file, 1U << 20U)));
  }
  CHECK_THROWS_AS(gunzipped(gzipped(std::string(200000, 'x')), 100000), std::length_error);
}

TEST_CASE("a library's routine has the name that the user wrote") {
  for (const auto& [symbol, name] : {std::pair{"_gfortran_string_index", "INDEX"},
                                     {"_gfortran_transfer_real_write", "WRITE"},
                                     {"_gfortran_transfer_real", "READ"},
                                     {"_gfortran_st_open", "OPEN"},
                                     {"_gfortran_error_stop_string", "ERROR STOP"},
                                     {"dgemv_", "dgemv"},
                                     {"pow", "**"},
                                     {"_FortranALenTrim1", "LEN_TRIM"},
                                     {"for_write_seq_lis", "WRITE"}})
    CHECK(written_name(symbol, Language::fortran) == name);
  CHECK_FALSE(binary::can_be_costly("_gfortran_st_open"));
  CHECK(written_name("pow", Language::c) == "pow");
  CHECK(written_name("__printf_chk", Language::c) == "printf");
}

TEST_CASE("a library starts where the loader put it, however else it is mapped") {
  const std::vector<host::Mapping> code = host::code_mappings_in(
      "1000-2000 r--p 00000000 fe:00 1 /bfd.so\n"
      "2000-3000 r--p 00000000 fe:00 2 /gold.so\n"
      "3000-4000 r--p 00000000 fe:00 1 /bfd.so\n"
      "4000-5000 r--p 00000000 fe:00 1 /bfd.so\n"
      "5000-6000 r-xp 00001000 fe:00 1 /bfd.so\n"
      "6000-7000 r-xp 00000000 fe:00 2 /gold.so\n"
      "7000-8000 rw-p 00001000 fe:00 2 /gold.so\n"
      "8000-9000 r-xp 00000000 fe:00 2 /gold.so\n"
      "9000-a000 r--p 00000000 fe:00 3 /by lld.so\n"
      "a000-b000 r-xp 00000000 fe:00 3 /by lld.so\n");
  CHECK(code == std::vector<host::Mapping>{{0x5000, 0x6000, 0x4000, "/bfd.so", 0x1000},
                                           {0x6000, 0x7000, 0x6000, "/gold.so"},
                                           {0x8000, 0x9000, 0x8000, "/gold.so"},
                                           {0xa000, 0xb000, 0x9000, "/by lld.so"}});
}

#ifdef __linux__
TEST_CASE("a question about one address gets the mapping that the whole list has") {
  const int own = std::stoi(std::filesystem::read_symlink("/proc/self").string());
  const std::vector<host::Mapping> all = host::code_mappings(own);
  REQUIRE(all.size() > 3);
  // Older kernels give no answer.
  for (const host::Mapping& mapping : all)
    CHECK(host::code_mapping_at(own, mapping.end - 1).value_or(mapping) == mapping);
  CHECK(!host::code_mapping_at(own, reinterpret_cast<std::uintptr_t>(all.data())));
}

TEST_CASE("code can be read from its file, and the kernel's from the doctor's own copy") {
  const int own = std::stoi(std::filesystem::read_symlink("/proc/self").string());
  for (const host::Mapping& code : host::code_mappings(own)) {
    if (!code.file.starts_with('/') && code.file != "[vdso]") continue;
    CHECK(host::read_source_of(code, code.file, code.start + 100, 64) == host::read_memory(own, code.start + 100, 64));
    CHECK(host::read_source_of(code, code.file, code.end, 64).empty());
  }
}
#endif

TEST_CASE("long names that shorten alike keep the part that tells them apart") {
  const auto solver = [](std::string_view kind) {
    return fmt::format("void physics::Solver<physics::Grid<double, 3>, physics::{}, physics::Periodic>::step(double)",
                       kind);
  };
  CHECK(distinct_short_names({solver("Upwind"), "main", solver("Weno5")}, 30) ==
        Strings{"void physics::Solver<>::step() [Upwind]", "main", "void physics::Solver<>::step() [Weno5]"});
}

TEST_CASE("a C++ name is shortened, and never left mangled") {
  CHECK(short_name("bool ns::Key<std::vector<int, A<int> > >::operator<(Key<int> const&) const", 50) ==
        "bool ns::Key<>::operator<(Key<> const&) const");
  CHECK(short_name("void std::sort<It<int>, Less>(It<int>, It<int>, Less)", 20) == "std::sort<>()");
  CHECK(demangle("_ZNSt8_Rb_tree6insertI" + std::string(2000, 'i') + "E").value_or(Demangled()).source.name ==
        "std::_Rb_tree::insert<...>");
  Dice dice(33);
  for (int round = 0; round < 500; ++round)
    REQUIRE(short_name(dice.text({"a", "<", ">", "(", ")", "operator", "::", " ", "\xc3\xb6"}, 60), 20).size() <= 20);
}

TEST_CASE("a routine that one rank saw only in inlined code, or without a line, is the same routine in all ranks") {
  Profile rank{.modules = {"app"}, .functions = {{"step"}}, .names = {{0, {"step"}}}, .files = {"step.c"}};
  rank.locations = {{.function = 0, .line = Profile::Line{0, 5}}};
  profile::Merger merger;
  merger.add(rank);
  rank.inlined_copies = {{"force", "step"}};
  rank.locations = {{.function = 0, .inlined = 0, .line = Profile::Line{0, 40}, .host_line = Profile::Line{0, 6}}};
  merger.add(rank);
  rank.locations = {{.function = 0}};
  merger.add(rank);
  CHECK(profile::Merger(merger).merged().functions.size() == 1);
  rank.files = {"namesake.c"};
  rank.locations = {{.function = 0, .line = Profile::Line{0, 5}}};
  merger.add(rank);
  CHECK(profile::Merger(merger).merged().functions.size() == 2);
}

}  // namespace fprofdoctor::testing
