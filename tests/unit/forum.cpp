#include <algorithm>

#include "base/shell.hpp"
#include "findings/report.hpp"
#include "host/identity.hpp"
#include "report/forum/forum.hpp"
#include "report/forum/redaction.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

Report report_full_of(const std::string& text, std::size_t findings) {
  const Fix fix{.summary = text, .trial = text, .snippet = text};
  Report report{.subject = text,
                .choices = {text},
                .stages = {{Status::failed, text}},
                .combined_fix = fix,
                .checks = {{id::pg_missing, Status::unknown, text}},
                .compilers = {{text, "C", text, text, text}},
                .details = {{"Tools", Strings(findings, text)}},
                .commands = Strings(findings, text),
                .invocation = text};
  report.findings.assign(findings,
                         {.summary = text, .evidence = Strings(findings, text), .fixes = {fix}, .id = id::pg_missing});
  return report;
}

}  // namespace

TEST_CASE("user name, host name and home folder never survive redaction") {
  Dice dice(10);
  for (int round = 0; round < 300; ++round) {
    const std::string user = "zq" + dice.text({"k", "é", " j", "7", ".", "-"}, 5) + "x";
    const std::string host = "wv" + dice.text({"n", "-", "3"}, 5) + "y";
    const std::string home = dice.pick({"/home/", "/cluster/u1/", "C:\\Users\\"}) + user;
    std::string text;
    for (int part = 0; part < 4; ++part)
      text += dice.pick({" ", "/", "'", "=", "@", "_"}) +
              dice.pick({user, host, host + ".example.org", home, home + "/run"});
    const Report report = redacted(report_full_of(text, 1), {{user}, {host + ".example.org"}, {home}});
    INFO(text);
    for (const std::string& post : {render_markdown(report), render_plain(report)})
      REQUIRE(!contains_any(post, {"zq", "wv", "cluster"}));
  }
}

TEST_CASE("redaction keeps the rest of a path, and hides other people's homes") {
  const Identity ann{{"ann"}, {"box"}, {"/home/ann/"}};
  CHECK(redacted("/home/ann/run/app cannot", ann) == "~/run/app cannot");
  CHECK(redacted("/home/annette/app", ann) == "/home/USER/app");
  CHECK(redacted("/usr/bin", {{}, {}, {"/"}}) == "/usr/bin");
  CHECK(redacted(R"(c:\users\Jo Bloggs\a.exe /c/Users/JOBLOG~1/x /cygdrive/c/Users/jo)", {}) ==
        R"(c:\users\USER\a.exe /c/Users/USER/x /cygdrive/c/Users/USER)");
}

TEST_CASE("a redacted command names a secret by its variable, or says what to put back") {
  const auto posted = [](const std::string& snippet, Shell shell) {
    const Identity ann{{"ann"}, {"box"}, {"/home/ann"}, {{"HOME", "/home/ann"}, {"USER", "ann"}}};
    return redacted({.combined_fix = Fix{.snippet = snippet}, .shell = shell}, ann).combined_fix->snippet;
  };
  CHECK(posted("cc -I/home/ann/x '/home/ann/a b' /data/ann --ann", Shell::sh) ==
        R"(cc -I"$HOME"/x ''"$HOME"'/a b' /data/"$USER" --ann)");
  CHECK(posted("gprof /home/bob/app", Shell::sh) ==
        "# First put the real names in place of USER.\ngprof /home/USER/app");
  CHECK(posted("gprof /home/ann/app", Shell::cmd) == "rem First put the real names in place of ~.\ngprof ~/app");
}

TEST_CASE("a post fits a forum, whatever it is given") {
  for (const std::string& text : {std::string(5000, 'x'), replace_all(std::string(2000, 'x'), "x", "\x01_ ")}) {
    CHECK(render_markdown(report_full_of(text, 70)).size() <= forum_limit);
    CHECK(render_plain(report_full_of(text, 70)).size() <= forum_limit);
  }
}

TEST_CASE("hostile names stay text") {
  Dice dice(11);
  for (int round = 0; round < 300; ++round) {
    const Report report = report_full_of(
        dice.text({"```", "`", "@all", "\n", "\x1b[2J", "</details>", " ", "[a](b)", "é", "word", "(", "."}, 12), 2);
    bool in_fence = false;
    const std::string markdown = render_markdown(report);
    for (const std::string_view line : split_lines(markdown)) {
      if (line.starts_with("```")) in_fence = !in_fence;
      if (in_fence || starts_with_any(line, {"```", "<details>"}) || line == "</details>") continue;
      const std::vector<std::string_view> parts = split(line, '`');
      REQUIRE(parts.size() % 2 == 1);
      for (std::size_t i = 0; i < parts.size(); i += 2) REQUIRE(!contains_any(parts[i], {"@", "<", "[", "\x1b"}));
    }
    REQUIRE(!in_fence);
    const std::string plain = render_plain(report);
    for (const std::string_view line : split_lines(plain)) {
      REQUIRE(line.size() <= 72);
      REQUIRE(std::ranges::all_of(line, [](char c) { return c >= ' ' && c <= '~'; }));
    }
  }
}

}  // namespace fprofdoctor::testing
