#include "gpu/nccl_library.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <string>
#include <type_traits>

namespace racktwin::bench {

NcclLibrary::NcclLibrary() {
  const char* home = std::getenv("NCCL_HOME");
  void* library = dlopen(((home != nullptr ? std::string(home) + "/lib/" : "") + "libnccl.so.2").c_str(), RTLD_NOW);
  if (library == nullptr) return;

  is_loaded = true;
  const auto find = [&](auto& function, const char* name) {
    function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(dlsym(library, name));
    is_loaded = is_loaded && function != nullptr;
  };
  find(get_error_string, "ncclGetErrorString");
  find(get_version, "ncclGetVersion");
  find(get_unique_id, "ncclGetUniqueId");
  find(comm_init_rank, "ncclCommInitRank");
  find(comm_abort, "ncclCommAbort");
  find(group_start, "ncclGroupStart");
  find(group_end, "ncclGroupEnd");
  find(all_reduce, "ncclAllReduce");
  find(all_gather, "ncclAllGather");
  find(reduce_scatter, "ncclReduceScatter");
  find(broadcast, "ncclBroadcast");
  find(send, "ncclSend");
  find(recv, "ncclRecv");
}

const NcclLibrary& nccl() {
  static const NcclLibrary library;
  return library;
}

}  // namespace racktwin::bench
