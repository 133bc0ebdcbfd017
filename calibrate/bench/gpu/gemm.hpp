#pragma once

#include <cublasLt.h>

#include <memory>

#include "gpu/device.hpp"
#include "gpu/kernels.hpp"

namespace racktwin::bench {

/// A cuBLASLt product on random data, in the layout of a linear layer's forward pass. Each call takes the next of
/// enough copies of the operands that none stays in the L2 cache.
class Gemm {
 public:
  /// With `groups`, so many equal products run as one, as a GPU's experts do.
  Gemm(const Device& device, const std::string& precision, Shape shape, int groups = 1);

  [[nodiscard]] bool is_supported() const { return algorithms_ > 0; }
  void enqueue() const;
  void verify() const;

 private:
  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cublasStatus_t (*)(Handle)>;

  [[nodiscard]] Owned<cublasLtMatrixLayout_t> layout(Element element, std::int64_t rows, std::int64_t columns) const;
  void scale_by_blocks();

  const Device& device_;
  Shape shape_;
  Element operands_;
  Element result_;
  int groups_;
  std::size_t left_bytes_;  // These two are of one copy.
  std::size_t right_bytes_;
  std::size_t copies_;
  mutable std::size_t calls_ = 0;
  Memory left_;
  Memory right_;
  Memory product_;
  Memory workspace_;
  Memory scales_{nullptr, cudaFree};
  Owned<cublasLtHandle_t> library_{nullptr, cublasLtDestroy};
  Owned<cublasLtMatmulDesc_t> operation_{nullptr, cublasLtMatmulDescDestroy};
  Owned<cublasLtMatrixLayout_t> left_layout_;
  Owned<cublasLtMatrixLayout_t> right_layout_;
  Owned<cublasLtMatrixLayout_t> product_layout_;
  cublasLtMatmulHeuristicResult_t choice_{};
  int algorithms_ = 0;
};

/// A product that keeps the tensor cores busy for about a millisecond.
inline constexpr Shape busy_shape{8192, 8192, 4096};

void add_gemms(Session& session, const Device& device);

}  // namespace racktwin::bench
