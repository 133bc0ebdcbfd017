#include "harness/peers.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "harness/output.hpp"

namespace racktwin::bench {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Slurm writes tasks per node like "8(x2)", which starts with the number.
int number(const char* name, int absent) {
  return variable(name).empty() ? absent : static_cast<int>(std::strtol(variable(name).c_str(), nullptr, 10));
}

/// `srun --pty bash` leaves its step's variables in the shell, though no other task runs what is typed there. The tasks
/// of a further srun inherit the port, but have no terminal.
bool is_in_slurms_terminal() {
  return !variable("SLURM_PTY_PORT").empty() && (isatty(STDIN_FILENO) != 0 || isatty(STDERR_FILENO) != 0);
}

}  // namespace

Peers Peers::from_environment() {
  Peers peers;
  // mpirun inside a Slurm job sets Slurm's variables too, for its own daemons.
  if (!variable("OMPI_COMM_WORLD_SIZE").empty()) {
    peers = {number("OMPI_COMM_WORLD_RANK", 0), number("OMPI_COMM_WORLD_SIZE", 1),
             number("OMPI_COMM_WORLD_LOCAL_RANK", 0), number("OMPI_COMM_WORLD_LOCAL_SIZE", 1),
             variable("PMIX_NAMESPACE")};
  } else if (!variable("MPI_LOCALNRANKS").empty()) {
    peers = {number("PMI_RANK", 0), number("PMI_SIZE", 1), number("MPI_LOCALRANKID", 0), number("MPI_LOCALNRANKS", 1),
             variable("SLURM_JOB_ID")};
  } else if (!variable("SLURM_STEP_NUM_TASKS").empty() && !is_in_slurms_terminal()) {
    peers = {number("SLURM_PROCID", 0), number("SLURM_STEP_NUM_TASKS", 1), number("SLURM_LOCALID", 0),
             number("SLURM_STEP_TASKS_PER_NODE", 1), variable("SLURM_JOB_ID") + "." + variable("SLURM_STEP_ID")};
  }
  std::replace_if(
      peers.job.begin(), peers.job.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  if (peers.local_count < 1 || peers.count % peers.local_count != 0)
    throw std::runtime_error("start the same number of tasks on every node");
  return peers;
}

std::string Peers::share(const std::string& bytes, const std::string& path, Duration patience) const {
  const std::string file = shared_file(path);
  if (count == 1) return bytes;
  if (rank == 0) {
    replace_file(file, bytes);
    return bytes;
  }
  for (const auto start = std::chrono::steady_clock::now(); std::chrono::steady_clock::now() - start < patience;) {
    if (std::ifstream shared{file, std::ios::binary}) {
      std::ostringstream content;
      content << shared.rdbuf();
      return content.str();
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  throw std::runtime_error("rank " + std::to_string(rank) + " never saw " + file +
                           "; put --out on a file system that all the nodes share");
}

}  // namespace racktwin::bench
