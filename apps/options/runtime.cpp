#include "apps/options/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/io/text.hpp"
#include "engine/devices.hpp"
#include "engine/parallel.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

// What a few cores score while CUDA starts. It ignores --threads, which must not change the output.
constexpr std::size_t kWorthAGpu = 100'000;

std::optional<int> cuda_ordinal(std::string_view device) {
  if (device == "cuda") return std::nullopt;
  const std::optional<int> ordinal =
      device.starts_with("cuda:") ? parse_number<int>(device.substr(5)) : std::nullopt;
  if (!ordinal || *ordinal < 0)
    throw UsageError(fmt::format("--device: {} is not auto, cpu, cuda or cuda:N", excerpt(device)));
  return ordinal;
}

// A scheduler may show each rank just its own GPU, or every rank all of them.
std::unique_ptr<Backend> open_own_gpu(int node_rank) {
  return open_cuda_backend(node_rank == 0 ? 0 : node_rank % std::max(1, visible_gpus()));
}

std::unique_ptr<Backend> own_gpu_if_usable(int node_rank) try {
  return has_nvidia_driver() ? open_own_gpu(node_rank) : nullptr;
} catch (const std::runtime_error&) {
  return nullptr;
}

}  // namespace

void RuntimeOptions::declare_cpu(CommandLine& line) {
  line.section("Running");
  line.add("--threads", threads, "Default: every CPU that the process may use").range(1, 1024);
  add_quiet_option(line, quiet);
}

void RuntimeOptions::declare(CommandLine& line) {
  declare_cpu(line);
  line.add("--device", device, "auto takes a GPU when the job repays its start")
      .shown_as("auto|cpu|cuda[:N]");
  line.choice<Precision>("--precision", precision, {{"mixed", Precision::kMixed}, {"fp32", Precision::kFp32}},
                         "On a GPU; the CPU always uses fp32");
  line.choice<Scorer>("--scorer", scorer,
                      {{"auto", Scorer::kAuto},
                       {"layers", Scorer::kLayers},
                       {"fused", Scorer::kFused},
                       {"tables", Scorer::kTables}},
                      "How a CNN is run");
}

Runtime::Runtime(const RuntimeOptions& options)
    : options_(options), console_(options.quiet), node_(share_node(console_)) {
  set_thread_count(options.threads.value_or(node_.threads));
  options_.device = lower_case(options.device);
  if (options_.device == "auto" || options_.device == "cpu") return;
  const std::optional<int> ordinal = cuda_ordinal(options_.device);
  try {
    gpu_ = ordinal ? open_cuda_backend(*ordinal) : open_own_gpu(node_.rank);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("--device {}: {}", options_.device, error.what()));
  }
}

Compute Runtime::start(std::size_t work) {
  Ranks& ranks = working_ranks();
  std::string why_no_gpu;
  if (options_.device == "auto" && ranks.any(work >= kWorthAGpu || options_.scorer == Scorer::kFused)) {
    if (!gpu_) gpu_ = own_gpu_if_usable(node_.rank);
    if (!gpu_) why_no_gpu = "; no usable GPU (sixma info says why)";
    if (ranks.any(!gpu_) && gpu_) {
      gpu_.reset();
      why_no_gpu = "; some ranks have no usable GPU, so none takes one";
    }
  }
  Backend& backend = gpu_ ? *gpu_ : cpu_backend();
  console_.note(fmt::format(
      "device: {}, {} thread{}{}{}", backend.name(), thread_count(), thread_count() == 1 ? "" : "s",
      ranks.size() > 1 ? fmt::format(", on the first of {} ranks", ranks.size()) : "", why_no_gpu));
  if (!ranks.agree_on(backend.name()))
    console_.warn(
        "the ranks have different kinds of device, so results may differ by rounding from one process's");
  console_.begin();
  return {backend, console_, options_.precision, options_.scorer, ranks};
}

void add_model_option(CommandLine& line, std::string& model) {
  if (model.empty()) model = "rice";
  line.add("-m,--model", model, "A bundled model, a model file, or i6mA-CNN's Keras .h5")
      .shown_as("NAME|FILE");
}

void add_quiet_option(CommandLine& line, bool& quiet) {
  line.flag("-q,--quiet", quiet, "Print only results, warnings and errors");
}

}  // namespace sixma
