#include "gpu/gemm.hpp"

#include <algorithm>
#include <stdexcept>

namespace racktwin::bench {
namespace {

constexpr std::size_t workspace_bytes = 32 * mebibyte;
constexpr Duration batch_time{200e-6};

void check(cublasStatus_t status, const char* what) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLASLt failed while ") + what + ": " + cublasLtGetStatusString(status));
}

Element element_of(const std::string& precision) {
  return precision == "fp8" || precision == "mxfp8" ? Element::fp8
         : precision == "bf16"                      ? Element::bf16
         : precision == "fp16"                      ? Element::fp16
                                                    : Element::fp32;
}

std::size_t width_of(Element element) { return element == Element::fp8 ? 1 : element == Element::fp32 ? 4 : 2; }

cudaDataType type_of(Element element) {
  return element == Element::fp8    ? CUDA_R_8F_E4M3
         : element == Element::bf16 ? CUDA_R_16BF
         : element == Element::fp16 ? CUDA_R_16F
                                    : CUDA_R_32F;
}

bool measure_gemm(const Gemm& gemm, const Device& device, Measurement& row, const StoppingRule& rule) {
  if (!gemm.is_supported()) return false;
  const auto run = [&](int times) {
    return device.time([&] {
      for (int i = 0; i < times; ++i) gemm.enqueue();
    }) / times;
  };
  // Short products run back to back, as they do in a model, so that the timer's own microseconds do not count.
  run(1);
  const int times = std::clamp(static_cast<int>(batch_time / run(1)), 1, 16);
  row.timing = repeat(rule, [&] { return run(times); });
  gemm.verify();
  return true;
}

}  // namespace

Gemm::Owned<cublasLtMatrixLayout_t> Gemm::layout(Element element, std::int64_t rows, std::int64_t columns) const {
  cublasLtMatrixLayout_t made = nullptr;
  check(cublasLtMatrixLayoutCreate(&made, type_of(element), rows, columns, rows), "describing a matrix");
  Owned<cublasLtMatrixLayout_t> owned{made, cublasLtMatrixLayoutDestroy};

  const std::int64_t stride = rows * columns;
  check(cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &groups_, sizeof groups_),
        "describing a matrix");
  check(cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride),
        "describing a matrix");
  return owned;
}

/// Every block of 32 gets the scale 1, so that the result can be checked as a plain product.
void Gemm::scale_by_blocks() {
#if CUDART_VERSION >= 12080
  constexpr int exponent_of_one = 127;
  const auto padded = [](std::int64_t size) { return static_cast<std::size_t>((size + 127) / 128 * 128); };
  const std::size_t bytes = padded(std::max(shape_.m, shape_.n)) * padded(shape_.k) / 32;
  scales_ = allocate(bytes);
  check(cudaMemsetAsync(scales_.get(), exponent_of_one, bytes, device_.stream()), "making scales");

  const void* scales = scales_.get();
  const std::int32_t mode = CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0;
  for (const auto key : {CUBLASLT_MATMUL_DESC_A_SCALE_MODE, CUBLASLT_MATMUL_DESC_B_SCALE_MODE})
    check(cublasLtMatmulDescSetAttribute(operation_.get(), key, &mode, sizeof mode), "describing scales");
  for (const auto key : {CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER})
    check(cublasLtMatmulDescSetAttribute(operation_.get(), key, static_cast<const void*>(&scales), sizeof scales),
          "describing scales");
#endif
}

// cuBLASLt is column-major, so it computes the product's transpose: the weights transposed, times the activations.
// That is also the one layout that its fp8 kernels take.
Gemm::Gemm(const Device& device, const std::string& precision, Shape shape, int groups)
    : device_((device.select(), device)),
      shape_(shape),
      operands_(element_of(precision)),
      result_(operands_ == Element::fp8 ? Element::bf16 : operands_),
      groups_(groups),
      left_bytes_(groups * shape.m * shape.k * width_of(operands_)),
      right_bytes_(groups * shape.n * shape.k * width_of(operands_)),
      copies_(std::min<std::size_t>(
          256, 2 * static_cast<std::size_t>(device.properties.l2CacheSize) / (left_bytes_ + right_bytes_) + 2)),
      left_(allocate(copies_ * left_bytes_)),
      right_(allocate(copies_ * right_bytes_)),
      product_(allocate(groups * shape.m * shape.n * width_of(result_))),
      workspace_(allocate(workspace_bytes)),
      left_layout_(layout(operands_, shape.k, shape.m)),
      right_layout_(layout(operands_, shape.k, shape.n)),
      product_layout_(layout(result_, shape.n, shape.m)) {
  for (std::size_t copy = 0; copy < copies_; ++copy) {
    fill_random(static_cast<char*>(left_.get()) + copy * left_bytes_, groups * shape.m * shape.k, operands_, 1,
                device.stream());
    fill_random(static_cast<char*>(right_.get()) + copy * right_bytes_, groups * shape.n * shape.k, operands_, 2,
                device.stream());
  }

  cublasLtHandle_t library = nullptr;
  check(cublasLtCreate(&library), "starting");
  library_.reset(library);
  cublasLtMatmulDesc_t operation = nullptr;
  check(cublasLtMatmulDescCreate(&operation, precision == "tf32" ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F,
                                 CUDA_R_32F),
        "describing a product");
  operation_.reset(operation);
  const cublasOperation_t transposed = CUBLAS_OP_T;
  check(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA, &transposed, sizeof transposed),
        "describing a product");
  if (precision == "mxfp8") scale_by_blocks();

  cublasLtMatmulPreference_t preference = nullptr;
  check(cublasLtMatmulPreferenceCreate(&preference), "choosing a kernel");
  const Owned<cublasLtMatmulPreference_t> owned(preference, cublasLtMatmulPreferenceDestroy);
  check(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace_bytes,
                                             sizeof workspace_bytes),
        "choosing a kernel");
  const cublasStatus_t status =
      cublasLtMatmulAlgoGetHeuristic(library, operation, right_layout_.get(), left_layout_.get(), product_layout_.get(),
                                     product_layout_.get(), preference, 1, &choice_, &algorithms_);
  if (status != CUBLAS_STATUS_NOT_SUPPORTED) check(status, "choosing a kernel");
}

void Gemm::enqueue() const {
  const float one = 1;
  const float zero = 0;
  const std::size_t copy = calls_++ % copies_;
  const char* left = static_cast<const char*>(left_.get()) + copy * left_bytes_;
  const char* right = static_cast<const char*>(right_.get()) + copy * right_bytes_;
  check(cublasLtMatmul(library_.get(), operation_.get(), &one, right, right_layout_.get(), left, left_layout_.get(),
                       &zero, product_.get(), product_layout_.get(), product_.get(), product_layout_.get(),
                       &choice_.algo, workspace_.get(), workspace_bytes, device_.stream()),
        "multiplying");
}

void Gemm::verify() const {
  device_.require([&](unsigned* flag) {
    check_product(left_.get(), right_.get(), operands_, product_.get(), result_, shape_.m, shape_.n, shape_.k, flag,
                  device_.stream());
  });
}

void add_gemms(Session& session, const Device& device) {
  const int capability = 10 * device.properties.major + device.properties.minor;
  const std::string main_precision = capability >= 80 ? "bf16" : "fp16";
  for (const auto& [precision, needed] : {std::pair<std::string, int>{"bf16", 80},
                                          {"fp16", 70},
                                          {"fp8", 89},
                                          {"mxfp8", CUDART_VERSION >= 12080 ? 100 : 1000},
                                          {"tf32", 80},
                                          {"fp32", 0}}) {
    if (capability < needed) {
      session.skip(precision + " GEMMs", "this GPU has no such format");
      continue;
    }
    const auto shapes = precision == main_precision || precision == "fp8"
                            ? transformer_shapes({1024, 4096, 8192, 12288}, {16, 128, 512, 2048, 8192}, 1e13)
                            : transformer_shapes({2048, 8192}, {512, 4096}, precision == "fp32" ? 6e11 : 3e12);
    for (const Shape& shape : shapes) {
      session.add({"gemm", precision, shape}, [&device](Measurement& row, const StoppingRule& rule) {
        return measure_gemm(Gemm(device, row.variant, row.shape), device, row, rule);
      });
    }
  }

  constexpr int experts = 8;
  for (const int rows : {64, 512, 4096}) {
    session.add({"grouped", "8-experts-of-" + std::to_string(rows), {rows, 4096, 7168}},
                [&device, main_precision](Measurement& row, const StoppingRule& rule) {
                  return measure_gemm(Gemm(device, main_precision, row.shape, experts), device, row, rule);
                });
  }
}

}  // namespace racktwin::bench
