#pragma once

#include "model/ledger.hpp"

namespace fprofdoctor {

/// The bars, in ASCII.
Words ledger_lines(const Ledger& ledger);

}  // namespace fprofdoctor
