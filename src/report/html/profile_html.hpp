#pragma once

#include "profile/survey.hpp"
#include "report/html/elements.hpp"

namespace fprofdoctor::report::html {

/// The answer and the top rows are markup, which needs no script. The script draws the other views from the data.
struct ProfileViews {
  Html body;
  std::string data = "null";
};

ProfileViews views_of(const profile::Survey& survey);
std::string render_profile(const profile::Survey& survey);

}  // namespace fprofdoctor::report::html
