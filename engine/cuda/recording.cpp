#include "engine/cuda/recording.hpp"

#include <utility>

#include "kernels/cuda/check.hpp"

namespace sixma::gpu {
namespace {

using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;

bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &status), "query the stream");
  return status != cudaStreamCaptureStatusNone;
}

Graph capture(cudaStream_t stream, const std::function<void()>& work) {
  // Thread-local, so that other threads may meanwhile use other GPUs.
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "start recording a graph");
  cudaGraph_t graph = nullptr;
  try {
    work();
  } catch (...) {
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess)
      cudaGraphDestroy(graph);  // Or the stream is lost.
    throw;
  }
  check(cudaStreamEndCapture(stream, &graph), "record a graph");
  return Graph(graph);
}

std::shared_ptr<CUgraphExec_st> instantiate(const Graph& graph) {
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph.get(), 0), "prepare a graph");
  return {executable, cudaGraphExecDestroy};
}

}  // namespace

std::function<void()> record_graph(Device& device, std::function<void()> work) {
  return
      [&device, work = std::move(work), warm = false, graph = std::shared_ptr<CUgraphExec_st>()]() mutable {
        cudaStream_t stream = device.stream();
        if (!warm || is_capturing(stream)) {  // Inside another recording, the work joins that graph.
          work();
          warm = true;
          return;
        }
        if (!graph) graph = instantiate(capture(stream, work));
        check(cudaGraphLaunch(graph.get(), stream), "replay a graph");
      };
}

}  // namespace sixma::gpu
