#include <cmath>

#include "binary/attribute.hpp"
#include "gprof/gmon/to_profile.hpp"
#include "profile/comparison.hpp"
#include "profile/table.hpp"
#include "profile/totals.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

/// Routines of 6, 10 and 14 bytes, with two of padding before the last.
Image three_routines() {
  Image image{.path = "app", .base = 0x1000, .sections = {{".text", {0x1000, 0x1020}, true}}, .has_symbol_table = true};
  for (const auto& [name, start, size] : {std::tuple{"a", 0x1000U, 6U}, {"b", 0x1006U, 10U}, {"c", 0x1012U, 14U}})
    image.symbols.push_back(
        {.name = name, .address = start, .size = size, .kind = Symbol::Kind::function, .in_code = true});
  return image;
}

}  // namespace

TEST_CASE("attribution keeps every sample, inside the code that it was taken in") {
  const Module module(three_routines(), Module::Depth::symbols);
  Dice dice(22);
  for (int round = 0; round < 1000; ++round) {
    const Address start = 0xff8 + dice.below(48);
    const Range code{start, start + 1 + dice.below(20)};
    const std::uint64_t samples = dice.below(100);
    std::uint64_t placed = 0;
    for (const Place& place : attribute(module, code, samples, Grain::lines)) {
      placed += place.samples;
      REQUIRE(place.code.overlap(code) == place.code.size());
      REQUIRE(place.routine == module.code().index_at(place.code.start));
    }
    REQUIRE(placed == samples);
  }
}

TEST_CASE("each file is a part, and a shared bucket is divided over all of them") {
  const Module module(three_routines(), Module::Depth::symbols);
  GmonFiles files;
  for (int pid = 100; pid < 110; ++pid)
    files.files.push_back({fmt::format("gmon.out.{}", pid), 0, {.histograms = {{{0x1000, 0x1020}, 8, {{1, 1}}}}}});
  Profile profile =
      to_profile(files, {std::vector<Fit>(10, {.kind = Fit::Kind::exact})}, module, Grain::inlined_routines);
  CHECK(totals_of(profile).samples == std::vector<double>{5, 5, 0});
  CHECK(profile.parts.at(9).pid == 109);
  add_names(profile, module);
  const ProfileTable table = table_of(profile, false);
  CHECK(table.functions.at(0).spread->least == 0);
  CHECK(table.functions.at(0).spread->greatest == 0.01);
}

}  // namespace fprofdoctor::testing
