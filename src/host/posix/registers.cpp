#include "host/posix/registers.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <elf.h>
#include <sys/uio.h>

#include <cstring>

#include "host/register_numbers.hpp"

namespace fprofdoctor::host {

namespace {

Tick tick_with(std::vector<std::uint64_t> registers, const RegisterNumbers& numbers, unsigned word_size) {
  Tick tick{.address = registers.at(numbers.address),
            .stack_pointer = registers.at(numbers.stack_pointer),
            .word_size = word_size};
  tick.registers = std::move(registers);
  tick.registers.resize(numbers.count);
  return tick;
}

}  // namespace

Registers::Registers(pid_t thread) : thread_(thread) {
  iovec buffer{&values_, sizeof values_};
  if (trace(PTRACE_GETREGSET, thread, NT_PRSTATUS, reinterpret_cast<std::uintptr_t>(&buffer)) == 0)
    size_ = buffer.iov_len;
}

#ifdef __x86_64__

std::optional<SystemCall> Registers::call() const {
  const auto number = static_cast<std::int64_t>(values_.orig_rax);
  if (!is_native() || number < 0) return std::nullopt;
  return SystemCall{number, {values_.rdi, values_.rsi, values_.rdx}, static_cast<std::int64_t>(values_.rax)};
}

void Registers::leave(const SystemCall& call) {
  std::tie(values_.rdi, values_.rsi, values_.rdx) = std::tuple_cat(call.arguments);
  values_.rax = static_cast<std::uint64_t>(call.result);
  iovec buffer{&values_, size_};
  trace(PTRACE_SETREGSET, thread_, NT_PRSTATUS, reinterpret_cast<std::uintptr_t>(&buffer));
}

void Registers::repeat(const SystemCall& call) {
  constexpr std::uint64_t size_of_instruction = 2;
  values_.rip -= size_of_instruction;
  leave({.arguments = call.arguments, .result = call.number});
}

Tick Registers::as_tick(Tick::Source source) const {
  struct {
    std::uint32_t ebx, ecx, edx, esi, edi, ebp, eax, ds, es, fs, gs, orig_eax, eip, cs, eflags, esp, ss;
  } old{};
  std::memcpy(&old, &values_, sizeof old);
  const user_regs_struct& at = values_;
  Tick tick = is_native() ? tick_with({at.rax, at.rdx, at.rcx, at.rbx, at.rsi, at.rdi, at.rbp, at.rsp, at.r8, at.r9,
                                       at.r10, at.r11, at.r12, at.r13, at.r14, at.r15, at.rip},
                                      x86_64_numbers, 8)
                          : tick_with({old.eax, old.ecx, old.edx, old.ebx, old.esp, old.ebp, old.esi, old.edi, old.eip},
                                      x86_numbers, 4);
  std::tie(tick.thread, tick.source) = std::pair(thread_, source);
  return tick;
}

// All but the flags and the segments.
const std::uint64_t sampled_registers = 0xff01ff;

Tick tick_of_sampled(std::span<const std::uint64_t> values, bool is_32_bit) {
  enum : std::uint8_t { ax, bx, cx, dx, si, di, bp, sp, ip, r8 };
  std::vector<std::uint64_t> registers;
  for (const auto each :
       is_32_bit ? std::array{ax, cx, dx, bx, sp, bp, si, di} : std::array{ax, dx, cx, bx, si, di, bp, sp})
    registers.push_back(values[each]);
  if (!is_32_bit) registers.insert(registers.end(), values.begin() + r8, values.end());
  registers.push_back(values[ip]);
  return tick_with(std::move(registers), is_32_bit ? x86_numbers : x86_64_numbers, is_32_bit ? 4 : 8);
}

#else

// AArch64 starts an interrupted call again before the tracer sees it, and keeps no number in these registers.
std::optional<SystemCall> Registers::call() const { return std::nullopt; }
void Registers::leave(const SystemCall& /*call*/) {}
void Registers::repeat(const SystemCall& /*call*/) {}

Tick Registers::as_tick(Tick::Source source) const {
  std::vector<std::uint64_t> registers(std::begin(values_.regs), std::end(values_.regs));
  registers.insert(registers.end(), {values_.sp, values_.pc});
  Tick tick = tick_with(std::move(registers), aarch64_numbers, 8);
  std::tie(tick.thread, tick.source) = std::pair(thread_, source);
  return tick;
}

const std::uint64_t sampled_registers = 0x1ffffffff;

Tick tick_of_sampled(std::span<const std::uint64_t> values, bool /*is_32_bit*/) {
  return tick_with({values.begin(), values.end()}, aarch64_numbers, 8);
}

#endif

}  // namespace fprofdoctor::host

#endif
