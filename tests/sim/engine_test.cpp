#include "sim/engine/engine.hpp"

#include <unistd.h>

#include <csignal>

#include "plan/processes/workers.hpp"
#include "testing.hpp"

namespace racktwin::testing {

TEST_CASE("125 MB take one second on a 125 MB/s link") {
  sim::Engine engine;
  engine.send({engine.add_link(Bandwidth(125e6))}, Bytes(125e6), [] {});
  engine.run();
  CHECK(engine.now().value() == near(1));
}

TEST_CASE("two flows into one port take twice as long whatever their routes' lengths") {
  sim::Engine engine;
  const auto link = [&] { return engine.add_link(Bandwidth(50e9)); };
  const int port = link();
  std::vector<double> ends;
  for (const auto& route : {std::vector{link(), port}, std::vector{link(), link(), link(), port}}) {
    engine.send(route, Bytes(5e9), [&] { ends.push_back(engine.now().value()); });
  }
  engine.run();
  REQUIRE(ends.size() == 2);
  CHECK(ends[0] == near(0.2));
  CHECK(ends[1] == near(0.2));
}

TEST_CASE("a flow takes up the share of one that ends, and each end is told once") {
  // Both run at 50 B/s until the first has its 100 B, and the second sends its last 200 B alone.
  sim::Engine engine;
  const int link = engine.add_link(Bandwidth(100));
  std::vector<double> ends;
  for (const double size : {100, 300}) engine.send({link}, Bytes(size), [&] { ends.push_back(engine.now().value()); });
  engine.run();
  REQUIRE(ends.size() == 2);
  CHECK(ends[0] == near(2));
  CHECK(ends[1] == near(4));
}

TEST_CASE("an exception in an event leaves the engine fit for the next run") {
  {
    sim::Engine engine;
    engine.after(Seconds(1), [] { throw core::ValueError("stop"); });
    engine.send({engine.add_link(Bandwidth(1))}, Bytes(10), [] { FAIL("ran after the exception"); });
    CHECK(complaint([&] { engine.run(); }) == "stop");
  }
  sim::Engine engine;
  engine.after(Seconds(3), [&] { engine.after(Seconds(5), [] {}); });
  engine.run();
  CHECK(engine.now().value() == near(8));
}

TEST_CASE("Ctrl-C in the middle of a run ends the process as an interrupt") {
  const auto interrupted_run = [](int) {
    sim::Engine engine;
    engine.after(Seconds(1), [] { kill(getpid(), SIGINT); });
    engine.run();
    return std::string();
  };
  std::string failure;
  plan::run_in_workers({0}, 1, interrupted_run, [&](int, const plan::TaskResult& result) { failure = result.failure; });
  CHECK_SAYS(failure, "Interrupt");
}

}  // namespace racktwin::testing
