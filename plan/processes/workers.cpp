#include "plan/processes/workers.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <functional>
#include <list>
#include <new>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/out_of_memory.hpp"
#include "core/text.hpp"

namespace racktwin::plan {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};
constexpr int threw = 70;  // A child's exit status when its output is an exception's message.
constexpr int ran_out_of_memory = 71;
constexpr int poll_milliseconds = 200;

constexpr int most_tabulating_children = 16;

volatile std::sig_atomic_t stop_requested = 0;

void note_stop(int /*signal*/) { stop_requested = 1; }

[[noreturn]] void be_worker(int pipe_end, pid_t parent, const std::function<std::string()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(threw);
  for (const int signal : stop_signals) std::signal(signal, SIG_DFL);
  core::tell_out_of_memory_by(ran_out_of_memory);
  std::set_new_handler(core::exit_out_of_memory);  // Throwing would need memory too.

  std::string output;
  int status = 0;
  try {
    output = work();
  } catch (const std::bad_alloc&) {
    core::exit_out_of_memory();
  } catch (const std::exception& error) {
    output = error.what();
    status = threw;
  }

  FILE* stream = fdopen(pipe_end, "w");
  if (stream == nullptr) core::exit_out_of_memory();
  const bool sent = std::fwrite(output.data(), 1, output.size(), stream) == output.size() && std::fflush(stream) == 0;
  _exit(sent ? status : 1);
}

TaskResult result_of_worker(int wait_status, std::string output) {
  if (WIFSIGNALED(wait_status)) {
    const bool was_killed = WTERMSIG(wait_status) == SIGKILL;
    return {.failure = fmt::format("the worker was ended by a signal: {}{}", strsignal(WTERMSIG(wait_status)),
                                   was_killed ? ", as happens when the system is out of memory" : ""),
            .lacked_memory = was_killed};
  }

  const int status = WEXITSTATUS(wait_status);
  if (status == 0) return {std::move(output)};
  if (status == threw) return {.failure = std::move(output)};
  if (status == ran_out_of_memory) return {.failure = core::out_of_memory_message, .lacked_memory = true};
  return {.failure = fmt::format("the worker ended with status {}", status)};
}

/// One child. It is killed if it is dropped unfinished.
class Worker {
 public:
  Worker(int number, const std::function<std::string()>& work) : task(number) {
    std::array<int, 2> ends{};
    const pid_t parent = getpid();
    if (pipe(ends.data()) != 0 || (child_ = fork()) < 0)
      throw std::system_error(errno, std::generic_category(), "cannot start a worker; lower -j");
    if (child_ == 0) be_worker(ends[1], parent, work);
    close(ends[1]);
    from = ends[0];
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    close(from);
    if (child_ > 0 && kill(child_, SIGKILL) == 0) waitpid(child_, nullptr, 0);
  }

  /// Takes what is waiting in the pipe. Nothing until the child has ended.
  std::optional<TaskResult> read_more() {
    std::array<char, 1 << 16> buffer;
    const auto count = read(from, buffer.data(), buffer.size());
    if (count > 0) output_.append(buffer.data(), count);
    if (count != 0) return std::nullopt;
    int status = 0;
    waitpid(std::exchange(child_, 0), &status, 0);
    return result_of_worker(status, std::move(output_));
  }

  int task;
  int from = -1;

 private:
  pid_t child_ = 0;
  std::string output_;
};

}  // namespace

InterruptGuard::InterruptGuard() {
  struct sigaction note {};
  note.sa_handler = note_stop;
  note.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < stop_signals.size(); ++i) sigaction(stop_signals[i], &note, &previous_[i]);
  if (previous_.back().sa_handler == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Under nohup.
}

InterruptGuard::~InterruptGuard() {
  for (std::size_t i = 0; i < stop_signals.size(); ++i) sigaction(stop_signals[i], &previous_[i], nullptr);
  const bool is_outermost = previous_.front().sa_handler != note_stop;
  if (is_outermost && std::uncaught_exceptions() > 0) stop_requested = 0;
}

void InterruptGuard::check() {
  if (stop_requested != 0) throw Interrupted();
}

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void run_in_workers(const std::vector<int>& tasks, int workers, const std::function<std::string(int)>& work,
                    const std::function<void(int, TaskResult)>& collect, OnLackOfMemory on_lack) {
  const InterruptGuard guard;
  std::list<Worker> running;
  for (auto next = tasks.begin(); next != tasks.end() || !running.empty();) {
    for (; next != tasks.end() && std::ssize(running) < workers; ++next)
      running.emplace_back(*next, [&] { return work(*next); });
    std::vector<pollfd> pipes;
    for (const Worker& worker : running) pipes.push_back({worker.from, POLLIN, 0});
    poll(pipes.data(), pipes.size(), poll_milliseconds);
    InterruptGuard::check();
    auto worker = running.begin();
    for (const pollfd& pipe : pipes) {
      auto result = pipe.revents != 0 ? worker->read_more() : std::nullopt;
      if (result && result->lacked_memory && on_lack == OnLackOfMemory::fail_all)
        throw std::runtime_error(result->failure);
      if (result) collect(worker->task, std::move(*result));
      worker = result ? running.erase(worker) : std::next(worker);
    }
  }
}

TaskResult run_in_child(const std::function<std::string()>& work, const std::function<void()>& watch) {
  Worker worker(0, work);
  while (true) {
    pollfd pipe{worker.from, POLLIN, 0};
    poll(&pipe, 1, poll_milliseconds);
    auto result = pipe.revents != 0 ? worker.read_more() : std::nullopt;
    watch();
    if (result) return std::move(*result);
  }
}

std::vector<double> tabulate_in_workers(int count, int workers, const std::function<double(int)>& value_at) {
  const int children = std::min(count, most_tabulating_children);
  const auto tabulate = [&](int first) {
    std::string written;
    for (int i = first; i < count; i += children) written += fmt::format("{} ", value_at(i));
    return written;
  };

  std::vector<double> values(count);
  run_in_workers(core::sequence(children), workers, tabulate, [&](int first, const TaskResult& result) {
    const auto words = core::words(result.output);
    for (int i = first; i < count; i += children)
      values[i] = result.failure.empty() ? std::stod(words.at(i / children)) : value_at(i);
  });
  return values;
}

}  // namespace racktwin::plan
