#include "profile/merge.hpp"
#include "profile/pprof/pprof.hpp"
#include "record/turns.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

/// rax is 1000, rdx 2000, and so on.
std::optional<Operation> operation_of(const std::string& code) {
  std::vector<std::uint64_t> registers;
  for (std::uint64_t i = 1; i <= 17; ++i) registers.push_back(1000 * i);
  return operation_at(0, registers, [&](Address address, std::size_t size) {
    return address == 0 ? code : std::string("\x07\0\0\0\0\0\0\0", size);
  });
}

/// Four turns of a loop that has 500 to go, and reads at these distances from a pointer.
profile::Turn turn_with(std::uint64_t stride, const std::vector<Address>& distances) {
  std::vector<Operation> steps;
  for (std::uint64_t turn = 0; turn < 4; ++turn) {
    for (const Address distance : distances)
      steps.push_back({.code = {distance + 1}, .memory = (1U << 30U) + turn * stride + distance});
    steps.push_back({.difference = static_cast<std::int64_t>(8 * turn) - 4000});
  }
  return turn_among(steps).value_or(SeenTurn()).turn;
}

}  // namespace

TEST_CASE("an instruction's address, width and comparison come from its registers") {
  const Operation multiply =
      operation_of("\xc5\xfd\x59\x44\xd0\x08").value_or(Operation());  // vmulpd 8(%rax,%rdx,8), %ymm0
  CHECK(multiply.memory == 1000 + 8 * 2000 + 8);
  CHECK(multiply.vector_bytes == 32);
  CHECK(operation_of("\xf2\x0f\x58\xc1").value_or(multiply).vector_bytes == 0);      // addsd
  CHECK_FALSE(operation_of("\x48\x8d\x04\x10").value_or(multiply).memory);           // lea
  CHECK(operation_of("\x44\x39\xc0").value_or(multiply).difference == 1000 - 9000);  // cmp %r8d, %eax
  CHECK(operation_of("\x48\x3b\x03").value_or(multiply).difference == 1000 - 7);     // cmp (%rbx), %rax
  for (const char* code : {"\x0f\x05", "\x9c", "\xcc", "\xcd\x80"})
    CHECK(operation_of(code).value_or(multiply).kind == Operation::Kind::unfit_for_a_step);
}

TEST_CASE("any bytes are one instruction or none") {
  Dice dice(5);
  for (int round = 0; round < 3000; ++round) {
    std::string code;
    while (code.size() < 15) code += static_cast<char>(dice.below(256));
    CHECK(operation_of(code).value_or(Operation()).code.size() <= 15);
  }
}

TEST_CASE("a stride counts only if it skips most of the memory") {
  CHECK(turn_with(16000, {0}).stride == 16000);
  CHECK(turn_with(16000, {0}).turns == 500);
  CHECK(turn_with(0 - std::uint64_t{16000}, {0}).stride == 16000);
  CHECK(turn_with(8, {0}).adjacent_accesses == 1);
  CHECK(turn_with(256, {0, 64, 128, 192}).strided_accesses == 0);
}

TEST_CASE("a recording keeps what the speed checks need, also through a merge") {
  Profile made{.modules = {"app"},
               .functions = {{.users = true}},
               .names = {{0, {.name = "f", .unit = "f.c", .compiler = "GNU -O1"}}},
               .files = {"f.c"}};
  made.listing[{0, 4}] = "  x = 1;";
  made.parts = {{.queued_seconds = 1.5, .cores = {0, 7}}};
  made.waits = {{made.add_stack({.function = 0, .line = Profile::Line{0, 4}}), 0, 2, Awaited::pipe}};
  made.loops = {{{0}, {.stride = 800, .vector_bytes = 16}}};
  made.powers = {{0, -2.5}};
  made.run = {.absent_sources = {"g.c"}, .processor = "Z80", .paging = {700, 30}};
  profile::Merger merger;
  merger.add(read_pprof(write_pprof(made), "made"));
  merger.add(read_pprof(write_pprof(made), "made"));
  const Profile read = std::move(merger).merged();
  CHECK(read.listing == made.listing);
  CHECK(read.names.at(0).compiler == "GNU -O1");
  CHECK(read.parts.at(0).cores == made.parts[0].cores);
  CHECK(read.parts.at(0).queued_seconds == 1.5);
  CHECK(read.waits.at(0).awaited == Awaited::pipe);
  CHECK(read.loops.at(0).turn.vector_bytes == 16);
  CHECK(read.powers.at(0).exponent == -2.5);
  CHECK(read.run.processor == "Z80");
  CHECK(read.run.absent_sources == made.run.absent_sources);
  CHECK(read.run.paging.faulted_bytes == 1400);
  CHECK(read.run.paging.peak_bytes == 60);
}

}  // namespace fprofdoctor::testing
