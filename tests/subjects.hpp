// Tests reach into every subject.
#pragma once

namespace fprofdoctor {

namespace binary {}
namespace checks {}
namespace diagnose {}
namespace facts {}
namespace findings {}
namespace gprof {}
namespace host {}
namespace posts {}
namespace profile {}
namespace project {}
namespace record {}
namespace report {}
namespace toolchain {}

namespace testing {
using namespace binary;
using namespace checks;
using namespace diagnose;
using namespace gprof;
using namespace host;
using namespace posts;
using namespace profile;
using namespace project;
using namespace record;
using namespace report;
using namespace toolchain;
using namespace facts;
using namespace findings;
}  // namespace testing

}  // namespace fprofdoctor
