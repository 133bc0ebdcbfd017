#include "core/timed_table.hpp"
#include "testing.hpp"

namespace racktwin::testing {
namespace {

using core::parse_instant;

core::Series series_of(const std::string& text, const core::SeriesHints& hints = {}) {
  const auto timed = core::parse_timed_table(text, "s.csv", hints);
  return timed.series(timed.numeric_columns().back());
}

std::string listed(const std::string& text, const core::SeriesHints& hints = {}) {
  std::string list;
  const core::Series series = series_of(text, hints);
  for (const auto& [time, value] : series.samples())
    list += fmt::format("{} {}; ", core::to_iso(time).substr(5, 11), value);
  return list;
}

}  // namespace

TEST_CASE("a series reads the same however it was saved") {
  for (const char* text : {
           "time,v\n2024-03-13T22:00Z,1.5\n2024-03-13T23:00Z,1200\n",
           "Time;V\r\n13.03.2024 22:00;1,5\r\n\r\n;\r\n13.03.2024 23:00;1.200,0\r\n",
           "My grid\nMade,2025-01-01\n\ntime,v\n2024-03-13 23:00,\"1,200\"\n2024-03-13 22:00,1.5\nTotal,1201.5\n",
           "time\tv\n3/13/2024 10:00:00 PM\t1.5\n3/13/2024 11:00:00 PM\t1200\n3/13/2024 11:00:00 PM\t1200\n",
           "time,v\n2024-03-13T17:00-05:00,1.5\n2024-03-14T04:30+0530,1200\n2024-03-14T00:00Z,n/a\n",
           "time,v,a,b,note\n2024-03-13T22:00Z,1.5,,,read; checked\n2024-03-13T23:00Z,1200,,,read; checked\n",
           "date,time,v\n13 Mar 2024,22:00,1.5\n13 Mar 2024,23:00,1200\n",
           "epoch,v\n1710367200,1.5\n1710370800,1200\n",
           "Time (UTC+1),v\n2024/03/13 23:00,1.5\n2024/03/13 24:00,1200\n",
       }) {
    INFO(text);
    CHECK(listed(text) == "03-13T22:00 1.5; 03-13T23:00 1200; ");
  }
}

TEST_CASE("local times follow daylight saving in either order") {
  const std::string expected = "10-26T23:00 1; 10-27T00:00 2; 10-27T01:00 3; 10-27T02:00 4; ";
  CHECK(listed("MTU (CET/CEST),v\n27.10.2024 01:00,1\n27.10.2024 02:00,2\n27.10.2024 02:00,3\n27.10.2024 03:00,4\n") ==
        expected);
  CHECK(listed("t,v\n27.10.2024 03:00,4\n27.10.2024 02:00,3\n27.10.2024 02:00,2\n27.10.2024 01:00,1\n",
               {.time_zone = "Europe/Berlin"}) == expected);
}

TEST_CASE("what cannot be settled in a series is refused with its line") {
  CHECK_SAYS(complaint([] { listed("t,v\n01/02/2024 00:00,1\n01/02/2024 01:00,2\n"); }),
             "s.csv:2: '01/02/2024 00:00' could have the day or the month first");
  CHECK(listed("t,v\n01/02/2024 00:00,1\n", {.date_order = core::DateOrder::day_first}) == "02-01T00:00 1; ");
  CHECK_SAYS(complaint([] { listed("t;v\n2024-01-01;1.234\n2024-01-02;2.345\n"); }),
             "decimal mark or a thousands mark");
  CHECK_SAYS(complaint([] { listed("t,v\n2024-01-01,1\n2024-01-01,2\n"); }),
             "s.csv:3: 2024-01-01T00:00:00Z already has another value on line 2");
  CHECK_SAYS(complaint([] { listed("t,v\n2024-01-01,1\n2024-01-02,high\n"); }), "s.csv:3: 'high'");
  CHECK_SAYS(complaint([] { listed("t,v\n2024-01-01,1,5\n"); }), "more cells than the header");
  CHECK_SAYS(complaint([] { listed("t,v\n2024-01-01,1\n2024-13-01,2\n"); }), "s.csv:3");
}

TEST_CASE("a clock with too many digits is no time") {
  CHECK(core::parse_stamp("2024-01-01 00:00:44.444444", {}));
  CHECK_FALSE(core::parse_stamp("2024-01-01 00:00:444444444444", {}));
}

TEST_CASE("a missing first value does not displace the header") {
  const auto timed = core::parse_timed_table("t,lb/MWh\n2024-01-01,n/a\n2024-01-02,900\n", "s.csv", {});
  CHECK(timed.table.header.line == 1);
  CHECK(timed.table.rows.size() == 2);
}

TEST_CASE("a gap holds the value before it and a short series repeats") {
  const auto series =
      series_of("t,v\n2024-01-01T00:00Z,1\n2024-01-01T01:00Z,2\n2024-01-01T02:00Z,\n2024-01-01T03:00Z,4\n");
  CHECK(series.at(parse_instant("2024-01-01T02:30Z")).value == 2);
  CHECK(series.at(parse_instant("2024-01-01T05:30Z")).value == 2);
  CHECK(core::to_iso(series.at(parse_instant("2024-01-01T04:30Z")).until + Seconds(0.01)) == "2024-01-01T05:00:00Z");
  const auto said = series.caveats("series", series.begin(), series.begin() + day);
  REQUIRE(said.size() == 2);
  CHECK_SAYS(said[0], "gaps of 60 min");
  CHECK_SAYS(said[1], "repeating it");
}

TEST_CASE("a year of data serves the same dates of any year") {
  std::vector<core::Sample> days;
  days.reserve(365);
  for (int i = 0; i < 365; ++i) days.push_back({parse_instant("2023-01-01") + i * day, 1.0 * i});
  const core::Series series(days);
  CHECK(series.at(parse_instant("2028-03-01T12:00Z")).value == 59);
  CHECK(series.at(parse_instant("2028-02-29T12:00Z")).value == 58);
  CHECK(series.at(parse_instant("1999-12-31T12:00Z")).value == 364);
}

TEST_CASE("text in a CSV cell stays text") {
  CHECK(core::csv_line({"=1+1", "a,\"b\"", "-3.5", "@x"}) == "'=1+1,\"a,\"\"b\"\"\",-3.5,'@x\n");
}

}  // namespace racktwin::testing
