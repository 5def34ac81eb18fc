#pragma once

#include "findings/report.hpp"
#include "report/html/elements.hpp"

namespace fprofdoctor::report::html {

Html contrast_picture(const findings::Contrast& contrast);
Html ledger_picture(const record::Ledger& ledger);

}  // namespace fprofdoctor::report::html
