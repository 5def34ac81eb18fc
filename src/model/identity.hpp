#pragma once

#include "support/text.hpp"

namespace fprofdoctor {

/// What a report must not give away.
struct Identity {
  Words users;
  Words hosts;
  Words homes;
};

}  // namespace fprofdoctor
