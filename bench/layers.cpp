// Each kernel and layer as training runs it: on the CPU, one part of a batch on one thread.
#include <fmt/format.h>

#include <algorithm>

#include "bench/suite.hpp"
#include "engine/layers/encoder.hpp"

namespace sixma::bench {
namespace {

int samples_of(const Backend& backend) { return backend.traits().is_gpu ? 2048 : 256; }

// One branch after a forward pass. Activations stand in for gradients, which have the same zeros.
struct Pass {
  Pass(Workbench& bench, const BranchLayout& branch)
      : setup{bench.backend, bench.backend.traits().mixed_training, samples_of(bench.backend),
              Passes::kForwardAndBackward},
        step(bench.backend, 1),
        batch{bench.placed.windows(), setup.capacity, bench.placed.labels(), bench.order.data(), step.data()},
        encoder(setup, branch.encoding, branch.table, batch.windows.length),
        inputs{encoder.forward(batch)},
        scratch(bench.backend,
                static_cast<std::size_t>(batch.count) * branch.convs[0].length * branch.convs[0].out,
                setup.type),
        floats(bench.backend, bench.parameters.size()) {
    for (std::size_t i = 0; i < branch.convs.size(); ++i) {
      Conv1dShape shape = branch.convs[i];
      if (i == 0) shape.in_pitch = encoder.pitch();
      append(bench, setup.backend.plan_conv1d(shape, setup.type, batch.count, setup.passes),
             branch.conv_offsets[i], shape.length * shape.out, setup.type);
    }
    const DenseShape dense{branch.convs.back().length * branch.convs.back().out, 1};
    append(bench, setup.backend.plan_dense(dense, setup.type, batch.count, setup.passes), branch.dense, 1,
           ElementType::kFloat32);
  }

  void append(Workbench& bench, std::unique_ptr<LinearOp> op, LinearOffsets offsets, std::size_t units,
              ElementType type) {
    op->load(bench.parameters.data() + offsets.weights, bench.parameters.data() + offsets.bias);
    outputs.emplace_back(setup.backend, batch.count * units, type);
    op->forward(batch.count, inputs.back(), outputs.back().data());
    inputs.push_back(outputs.back().data());
    ops.push_back(std::move(op));
  }

  LayerSetup setup;
  DeviceArray<Step> step;
  Batch batch;
  Encoder encoder;
  std::vector<const void*> inputs;
  std::vector<DeviceTensor> outputs;
  std::vector<std::unique_ptr<LinearOp>> ops;
  DeviceTensor scratch;
  DeviceArray<float> floats;
};

using Run = std::function<void(Pass&)>;

void add_pass(Workbench& bench, const BranchLayout& branch, const std::string& name, double flop,
              const std::function<Demand(const Pass&)>& demand, const Run& run) {
  add(bench, name, samples_of(bench.backend), flop, [&bench, &branch, demand, run]() -> Work {
    const auto pass = std::make_shared<Pass>(bench, branch);
    return {[pass, run] { run(*pass); }, demand(*pass)};
  });
}

// A kernel that is bound by memory: each sample moves this many activations, and this many fp32 values.
auto moving(double activations, double floats = 0) {
  return [=](const Pass& pass) {
    return Demand{.bytes =
                      pass.batch.count * (activations * bytes_of(pass.setup.type) + floats * sizeof(float))};
  };
}

// Of the first `count` values. The CPU skips the zeros, and a GPU does not.
double share_multiplied(const Pass& pass, const void* values, int count) {
  if (pass.setup.backend.traits().is_gpu) return 1;
  const std::span floats(static_cast<const float*>(values),
                         static_cast<std::size_t>(count) * pass.batch.count);
  return 1 - static_cast<double>(std::ranges::count(floats, 0.0F)) / static_cast<double>(floats.size());
}

void add_branch(Workbench& bench, const BranchLayout& branch, const std::string& branch_name) {
  add_pass(bench, branch, "kernel/encode/" + branch_name, 0,
           moving(branch.convs[0].length * branch.convs[0].in),
           [](Pass& pass) { pass.encoder.forward(pass.batch); });
  const Conv1dShape dense{
      .length = 1, .in = branch.convs.back().length * branch.convs.back().out, .out = 1, .taps = 1};
  for (std::size_t i = 0; i <= branch.convs.size(); ++i) {
    const bool is_dense = i == branch.convs.size();
    const Conv1dShape shape = is_dense ? dense : branch.convs[i];
    const std::string name =
        fmt::format("layer/{}/{}/", branch_name, is_dense ? "dense" : fmt::format("conv{}", i + 1));
    const auto add_product = [&](const char* which, bool from_output, const Run& run) {
      const auto demand = [=](const Pass& pass) {
        const double share = share_multiplied(pass, pass.inputs[from_output ? i + 1 : i],
                                              shape.length * (from_output ? shape.out : shape.in));
        return Demand{pass.batch.count * flop_of(shape) * share,
                      moving(shape.length * (shape.in + shape.out))(pass).bytes};
      };
      add_pass(bench, branch, name + which, flop_of(shape), demand, run);
    };
    add_product("forward", false, [i](Pass& pass) {
      pass.ops[i]->forward(pass.batch.count, pass.inputs[i], pass.outputs[i].data());
    });
    add_product("backward_weights", false, [i](Pass& pass) {
      pass.ops[i]->backward_weights(pass.batch.count, pass.inputs[i], pass.outputs[i].data(),
                                    pass.floats.data() + 1024, pass.floats.data());
    });
    if (i == 0) continue;
    add_product("backward_data", true, [i](Pass& pass) {
      pass.ops[i]->backward_data(pass.batch.count, pass.outputs[i].data(), pass.scratch.data());
    });
  }
}

void add_pointwise(Workbench& bench, const BranchLayout& branch) {
  Backend& backend = bench.backend;
  const int units = branch.convs[0].length * branch.convs[0].out;
  const auto add_kernel = [&](const char* name, const auto& demand, const Run& run) {
    add_pass(bench, branch, fmt::format("kernel/{}", name), 0, demand, run);
  };
  const auto rows = [](Pass& pass, int columns) {
    return Matrix{pass.floats.data(), pass.batch.count, columns, columns};
  };
  add_kernel("dropout", moving(units), [&backend, units](Pass& pass) {
    backend.dropout(pass.batch, {units, 0, 96}, pass.scratch.view());
  });
  add_kernel("relu_backward", moving(2 * units), [&backend, units](Pass& pass) {
    backend.relu_backward(static_cast<std::size_t>(pass.batch.count) * units, 1, pass.outputs[0].view(),
                          pass.scratch.view());
  });
  add_kernel("sigmoid", moving(0, 4),
             [&backend, rows](Pass& pass) { backend.sigmoid(rows(pass, 4), rows(pass, 4)); });
  add_kernel("softmax", moving(0, 41),
             [&backend, rows](Pass& pass) { backend.softmax(rows(pass, 41), rows(pass, 41)); });
  add_kernel("cross_entropy", moving(0, 3), [&backend](Pass& pass) {
    float* values = pass.floats.data();
    backend.cross_entropy(pass.batch, values, 1, values + pass.batch.count, values + 2 * pass.batch.count);
  });
  add(bench, "kernel/adam", 0, 0, [&bench]() -> Work {
    const std::size_t count = bench.parameters.size();
    auto state = std::make_shared<DeviceArray<float>>(bench.backend, 3 * count);
    auto step = std::make_shared<DeviceArray<Step>>(bench.backend, 1);
    return {[=, &bench] {
              bench.backend.adam({state->data(), state->data() + count, state->data() + 2 * count,
                                  bench.parameters.data(), count, 1, step->data()});
            },
            {.bytes = 4.0 * sizeof(float) * count}};
  });
}

}  // namespace

void add_layers(Workbench& bench) {
  const auto& branches = bench.model->layout().branches;
  for (std::size_t b = 0; b < branches.size(); ++b)
    add_branch(bench, branches[b], bench.model->design().branch_names()[b]);
  add_pointwise(bench, branches.front());
}

}  // namespace sixma::bench
