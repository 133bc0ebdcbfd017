// Measures this machine's CPU GEMM, memory and disk.
#include <cblas.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <random>
#include <stdexcept>
#include <thread>

#include "harness/session.hpp"

namespace racktwin::bench {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

template <class Work>
Duration timed(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

template <class Real>
std::vector<Real> random_values(std::size_t count) {
  std::minstd_rand generator(count);
  std::uniform_real_distribution<Real> between(-1, 1);
  std::vector<Real> values(count);
  std::generate(values.begin(), values.end(), [&] { return between(generator); });
  return values;
}

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.rfind("model name", 0) == 0) return line.substr(line.find(':') + 2);
  }
  return "CPU";
}

bool measure_gemm(Measurement& row, const StoppingRule& rule) {
  const int m = static_cast<int>(row.shape.m);
  const int n = static_cast<int>(row.shape.n);
  const int k = static_cast<int>(row.shape.k);
  const auto left = random_values<float>(row.shape.m * k);
  const auto right = random_values<float>(row.shape.n * k + 1);
  std::vector<float> product(row.shape.m * n);
  row.timing = repeat(rule, [&] {
    return timed([&] {
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, m, n, k, 1, left.data(), k, right.data(), k, 0,
                  product.data(), n);
    });
  });
  for (std::size_t at = 0; at < product.size(); at += product.size() / 16 + 1) {
    double exact = 0;
    for (int i = 0; i < k; ++i) exact += static_cast<double>(left[at / n * k + i]) * right[at % n * k + i];
    if (!(std::abs(product[at] - exact) < 1e-4 * std::sqrt(k))) throw WrongResult();
  }
  return true;
}

/// `bytes` counts what is read and what is written.
bool measure_memory(Measurement& row, const StoppingRule& rule) {
  const auto source = random_values<float>(row.bytes / 2 / sizeof(float));
  std::vector<float> target(source.size());
  const std::size_t threads = openblas_get_num_threads();
  row.timing = repeat(rule, [&] {
    return timed([&] {
      std::vector<std::thread> workers;
      workers.reserve(threads);
      for (std::size_t part = 0; part < threads; ++part) {
        const std::size_t first = part * source.size() / threads;
        workers.emplace_back(std::memcpy, &target[first], &source[first],
                             ((part + 1) * source.size() / threads - first) * sizeof(float));
      }
      for (auto& worker : workers) worker.join();
    });
  });
  if (target != source) throw WrongResult();
  return true;
}

/// On the disk that holds the output, with the page cache dropped before each read.
bool measure_disk(Measurement& row, const StoppingRule& rule, const std::string& beside) {
  std::string path = beside + ".XXXXXX";
  const std::unique_ptr<FILE, int (*)(FILE*)> scratch(fdopen(mkstemp(path.data()), "r+"), std::fclose);
  if (!scratch) throw std::runtime_error("cannot make a scratch file beside " + beside);
  unlink(path.c_str());
  const int file = fileno(scratch.get());
  const auto data = random_values<float>(row.bytes / sizeof(float));
  std::vector<float> read_back(data.size());
  const auto whole = [&](ssize_t moved) {
    if (moved != static_cast<ssize_t>(row.bytes))
      throw std::runtime_error("cannot use a scratch file beside " + beside + "; the disk may be full");
  };
  const auto write = [&] {
    whole(pwrite(file, data.data(), row.bytes, 0));
    fsync(file);
  };
  const auto read = [&] { whole(pread(file, read_back.data(), row.bytes, 0)); };
  write();
  row.timing = repeat(rule, [&] {
    posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    return row.variant == "write" ? timed(write) : timed(read);
  });
  read();
  if (read_back != data) throw WrongResult();
  return true;
}

void measure_host(const Options& options) {
  Session session(options);
  session.describe("target", "host");
  session.describe("device", processor_name());
  session.describe("threads", std::to_string(openblas_get_num_threads()));
  session.describe("library", openblas_get_config());
  const double most_flops = options.length.count() * 2e8 * openblas_get_num_threads();
  for (const Shape& shape : transformer_shapes({256, 512, 1024, 2048}, {16, 64, 256, 1024}, most_flops))
    session.add({"gemm", "fp32", shape}, measure_gemm);
  for (const std::size_t bytes :
       growing_sizes(4 * mebibyte, options.length < Duration(10) ? 256 * mebibyte : 1024 * mebibyte, 4)) {
    session.add({"memory", "coalesced", {}, bytes}, measure_memory);
  }
  for (const char* direction : {"write", "read"}) {
    session.add({"disk", direction, {}, (options.length < Duration(10) ? 16 : 128) * mebibyte},
                [&](Measurement& row, const StoppingRule& rule) { return measure_disk(row, rule, options.out); });
  }
  session.run();
}

}  // namespace
}  // namespace racktwin::bench

int main(int argc, char** argv) {
  using namespace racktwin::bench;
  return run_main(argc, argv, Duration(30), measure_host);
}
