#include "racktwin/isolation.hpp"

#include <stdexcept>

#include "plan/processes/workers.hpp"

namespace racktwin {

std::string in_child_process(const std::function<std::string()>& work, const std::function<void()>& watch) {
  constexpr char answered = 'A';
  constexpr char refused = 'R';
  const auto marked = [&] {
    try {
      return answered + work();
    } catch (const InputError& error) {
      return refused + std::string(error.what());
    }
  };

  const plan::TaskResult result = plan::run_in_child(marked, watch);
  if (result.output.empty()) throw std::runtime_error(result.failure);
  if (result.output.front() == refused) throw InputError(result.output.substr(1));
  return result.output.substr(1);
}

}  // namespace racktwin
