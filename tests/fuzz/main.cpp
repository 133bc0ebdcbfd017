#include <cstddef>
#include <cstdint>

#include "fuzz/readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  racktwin::testing::read_fuzzed({reinterpret_cast<const char*>(data), size});
  return 0;
}
