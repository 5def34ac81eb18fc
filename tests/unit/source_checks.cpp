#include "example.hpp"

namespace fprofdoctor::testing {

TEST_CASE("debug-file-mismatch") {
  Example check(id::debug_file_mismatch, Example::program);
  check.is_quiet_and_needs<DebugInfo>();
  check.edit<DebugInfo>().gaps = {{DebugInfo::Gap::Kind::mismatch, "app.debug", "has another build id"}};
  check.fires(Severity::note, "app.debug");
  check.given_setup.wants_lines = true;
  check.fires(Severity::error, "another build");
}

TEST_CASE("debug-file-missing") {
  Example check(id::debug_file_missing, Example::program);
  check.is_quiet_and_needs<DebugInfo>();
  check.given_setup.wants_lines = true;
  check.edit<DebugInfo>().gaps = {{DebugInfo::Gap::Kind::split_missing, "a.dwo", "does not exist"}};
  check.fires(Severity::warning, "a.dwo");
  check.edit<DebugInfo>().gaps[0].kind = DebugInfo::Gap::Kind::link_missing;
  check.fires(Severity::error, "separate file");
}

TEST_CASE("debug-info-missing") {
  Example check(id::debug_info_missing, Example::program);
  check.is_quiet_and_needs<DebugInfo>();
  check.edit<DebugInfo>().units.clear();
  check.fires(Severity::note, "gprof needs none");
  check.given_setup.wants_lines = true;
  check.fires(Severity::error, "with -g");
}

TEST_CASE("debug-info-partial") {
  Example check(id::debug_info_partial, Example::program);
  check.is_quiet_and_needs<DebugInfo>();
  check.routine(Example::light).has_debug_info = false;
  check.fires(Severity::note, "covers light");
}

TEST_CASE("debug-map-broken") {
  Example check(id::debug_map_broken, Example::program);
  check.edit<Image>().format = Format::macho;
  check.is_quiet_and_needs<DebugInfo>();
  check.edit<DebugInfo>().gaps = {{DebugInfo::Gap::Kind::map_broken, "a.o", "is gone", 2}};
  check.fires(Severity::note, "a.o is gone (2 routines)");
}

TEST_CASE("mangled-names") {
  Example check(id::mangled_names, Example::program);
  check.edit<Naming>().language = Language::fortran;
  check.is_quiet_and_needs<Naming>();
  check.routine(Example::heavy).symbol = "grid_mp_sweep_";
  check.fires(Severity::note, "grid_mp_sweep_ is grid::sweep");
}

TEST_CASE("source-changed") {
  Example check(id::source_changed, Example::program);
  check.is_quiet_and_needs<SourceFiles>();
  check.edit<SourceFiles>().files[0].modified = 1002;
  check.is_quiet();
  check.edit<SourceFiles>().files[0].modified = 1060;
  check.fires(Severity::note, "changed 60 s after the build");
}

TEST_CASE("source-not-found") {
  Example check(id::source_not_found, Example::program);
  check.is_quiet_and_needs<SourceFiles>();
  check.edit<SourceFiles>().files = {{"/old/src/a.c", false, 0, 3, "/new/src/a.c"}};
  check.fires(Severity::note, "/old is now /new");
}

}  // namespace fprofdoctor::testing
