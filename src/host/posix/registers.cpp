#include "host/posix/registers.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <elf.h>
#include <sys/uio.h>

namespace fprofdoctor::host {

Registers Registers::of(pid_t thread) {
  Registers registers;
  iovec buffer{registers.words.data(), sizeof registers.words};
  if (trace(PTRACE_GETREGSET, thread, NT_PRSTATUS, reinterpret_cast<std::uintptr_t>(&buffer)) == 0)
    registers.bytes = buffer.iov_len;
  return registers;
}

void Registers::give_to(pid_t thread) {
  iovec buffer{words.data(), bytes};
  trace(PTRACE_SETREGSET, thread, NT_PRSTATUS, reinterpret_cast<std::uintptr_t>(&buffer));
}

std::int64_t Registers::call_error() const {
  const auto result = static_cast<std::int64_t>(words[rax]);
  return is_x86_64() && static_cast<std::int64_t>(words[call_number]) >= 0 && result < 0 && result > -4096 ? -result
                                                                                                           : 0;
}

Tick Registers::as_tick(pid_t thread, Tick::Source source) const {
  Tick tick{thread, source};
  if (is_x86_64()) {
    for (const unsigned at : {10U, 12U, 11U, 5U, 13U, 14U, 4U, 19U, 9U, 8U, 7U, 6U, 3U, 2U, 1U, 0U, 16U})
      tick.registers.push_back(words.at(at));
    tick.address = words[rip];
    tick.stack_pointer = words[rsp];
  } else if (bytes == 17 * sizeof(std::uint32_t)) {
    // A 32-bit x86 program.
    for (const unsigned at : {6U, 1U, 2U, 0U, 15U, 5U, 3U, 4U, 12U})
      tick.registers.push_back(words.at(at / 2) >> (at % 2 * 32) & 0xffffffffU);
    tick.address = tick.registers[8];
    tick.stack_pointer = tick.registers[4];
    tick.word_size = 4;
  } else {
    // AArch64.
    tick.registers.assign(words.begin(), words.begin() + 32);
    tick.address = words[32];
    tick.stack_pointer = words[31];
  }
  return tick;
}

}  // namespace fprofdoctor::host

#endif
