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
  return precision == "fp8"    ? Element::fp8
         : precision == "bf16" ? Element::bf16
         : precision == "fp16" ? Element::fp16
                               : Element::fp32;
}

std::size_t width_of(Element element) { return element == Element::fp8 ? 1 : element == Element::fp32 ? 4 : 2; }

cudaDataType type_of(Element element) {
  return element == Element::fp8    ? CUDA_R_8F_E4M3
         : element == Element::bf16 ? CUDA_R_16BF
         : element == Element::fp16 ? CUDA_R_16F
                                    : CUDA_R_32F;
}

bool measure_gemm(const Device& device, Measurement& row, const StoppingRule& rule) {
  const Gemm gemm(device, row.variant, row.shape);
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

Gemm::Owned<cublasLtMatrixLayout_t> Gemm::layout(Element element, std::int64_t rows, std::int64_t columns) {
  cublasLtMatrixLayout_t made = nullptr;
  check(cublasLtMatrixLayoutCreate(&made, type_of(element), rows, columns, rows), "describing a matrix");
  return {made, cublasLtMatrixLayoutDestroy};
}

// cuBLASLt is column-major, so it computes the product's transpose: the weights transposed, times the activations.
// That is also the one layout that its fp8 kernels take.
Gemm::Gemm(const Device& device, const std::string& precision, Shape shape)
    : device_((device.select(), device)),
      shape_(shape),
      operands_(element_of(precision)),
      result_(operands_ == Element::fp8 ? Element::bf16 : operands_),
      left_(allocate(shape.m * shape.k * width_of(operands_))),
      right_(allocate(shape.n * shape.k * width_of(operands_))),
      product_(allocate(shape.m * shape.n * width_of(result_))),
      workspace_(allocate(workspace_bytes)),
      left_layout_(layout(operands_, shape.k, shape.m)),
      right_layout_(layout(operands_, shape.k, shape.n)),
      product_layout_(layout(result_, shape.n, shape.m)) {
  fill_random(left_.get(), shape.m * shape.k, operands_, 1, device.stream());
  fill_random(right_.get(), shape.n * shape.k, operands_, 2, device.stream());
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
  check(cublasLtMatmul(library_.get(), operation_.get(), &one, right_.get(), right_layout_.get(), left_.get(),
                       left_layout_.get(), &zero, product_.get(), product_layout_.get(), product_.get(),
                       product_layout_.get(), &choice_.algo, workspace_.get(), workspace_bytes, device_.stream()),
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
  for (const auto& [precision, needed] :
       {std::pair<std::string, int>{"bf16", 80}, {"fp16", 70}, {"fp8", 89}, {"tf32", 80}, {"fp32", 0}}) {
    if (capability < needed) {
      session.skip(precision + " GEMMs", "this GPU has no such format");
      continue;
    }
    const auto shapes = precision == main_precision || precision == "fp8"
                            ? transformer_shapes({1024, 4096, 8192, 12288}, {16, 128, 512, 2048, 8192}, 1e13)
                            : transformer_shapes({2048, 8192}, {512, 4096}, precision == "fp32" ? 6e11 : 3e12);
    for (const Shape& shape : shapes) {
      session.add({"gemm", precision, shape},
                  [&device](Measurement& row, const StoppingRule& rule) { return measure_gemm(device, row, rule); });
    }
  }
}

}  // namespace racktwin::bench
