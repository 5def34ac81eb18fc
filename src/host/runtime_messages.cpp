#include "host/runtime_messages.hpp"

namespace fprofdoctor::host {

void RuntimeMessages::add(std::string_view bytes) {
  constexpr std::size_t longest_line = 400;
  for (const char c : bytes) {
    if (c != '\n') {
      if (open_line_.size() < longest_line) open_line_ += c;
      continue;
    }
    const bool telling = contains_any(open_line_, {"mcount", "mcleanup", "monstartup", "gmon.out", "MPI_ABORT",
                                                   "MPI_Abort", "Program received signal", "shared librar"});
    if (telling && telling_.size() < 8) {
      add_once(telling_, open_line_);
    } else if (!trim(open_line_).empty()) {
      last_.push_back(open_line_);
    }
    if (last_.size() > 4) last_.pop_front();
    open_line_.clear();
  }
}

std::string RuntimeMessages::text() const {
  return join(telling_ + Strings(last_.begin(), last_.end()) + Strings{open_line_}, "\n");
}

}  // namespace fprofdoctor::host
