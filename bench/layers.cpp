// Each kernel and layer as training runs it: on the CPU, one part of a batch on one thread.
#include <fmt/format.h>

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
        batch{bench.device_windows(), setup.capacity, bench.labels.data(), bench.order.data(), step.data()},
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

void add_pass(Workbench& bench, const BranchLayout& branch, const std::string& name, double flop,
              const std::function<void(Pass&)>& run) {
  add(bench, name, samples_of(bench.backend), flop, [&bench, &branch, run]() -> Work {
    return [pass = std::make_shared<Pass>(bench, branch), run] { run(*pass); };
  });
}

void add_branch(Workbench& bench, const BranchLayout& branch, const std::string& branch_name) {
  add_pass(bench, branch, "kernel/encode/" + branch_name, 0,
           [](Pass& pass) { pass.encoder.forward(pass.batch); });
  for (std::size_t i = 0; i <= branch.convs.size(); ++i) {
    const bool dense = i == branch.convs.size();
    const double flop =
        dense ? 2.0 * branch.convs.back().length * branch.convs.back().out : flop_of(branch.convs[i]);
    const std::string name =
        fmt::format("layer/{}/{}/", branch_name, dense ? "dense" : fmt::format("conv{}", i + 1));
    add_pass(bench, branch, name + "forward", flop, [i](Pass& pass) {
      pass.ops[i]->forward(pass.batch.count, pass.inputs[i], pass.outputs[i].data());
    });
    add_pass(bench, branch, name + "backward_weights", flop, [i](Pass& pass) {
      pass.ops[i]->backward_weights(pass.batch.count, pass.inputs[i], pass.outputs[i].data(),
                                    pass.floats.data() + 1024, pass.floats.data());
    });
    if (i == 0) continue;
    add_pass(bench, branch, name + "backward_data", flop, [i](Pass& pass) {
      pass.ops[i]->backward_data(pass.batch.count, pass.outputs[i].data(), pass.scratch.data());
    });
  }
}

void add_pointwise(Workbench& bench, const BranchLayout& branch) {
  Backend& backend = bench.backend;
  const int units = branch.convs[0].length * branch.convs[0].out;
  const auto add_kernel = [&](const char* name, const std::function<void(Pass&)>& run) {
    add_pass(bench, branch, fmt::format("kernel/{}", name), 0, run);
  };
  const auto rows = [](Pass& pass, int columns) {
    return Matrix{pass.floats.data(), pass.batch.count, columns, columns};
  };
  add_kernel("dropout", [&backend, units](Pass& pass) {
    backend.dropout(pass.batch, {units, 0, 96}, pass.scratch.view());
  });
  add_kernel("relu_backward", [&backend, units](Pass& pass) {
    backend.relu_backward(static_cast<std::size_t>(pass.batch.count) * units, 1, pass.outputs[0].view(),
                          pass.scratch.view());
  });
  add_kernel("sigmoid", [&backend, rows](Pass& pass) { backend.sigmoid(rows(pass, 4), rows(pass, 4)); });
  add_kernel("softmax", [&backend, rows](Pass& pass) { backend.softmax(rows(pass, 41), rows(pass, 41)); });
  add_kernel("cross_entropy", [&backend](Pass& pass) {
    float* values = pass.floats.data();
    backend.cross_entropy(pass.batch, values, 1, values + pass.batch.count, values + 2 * pass.batch.count);
  });
  add(bench, "kernel/adam", 0, 0, [&bench]() -> Work {
    const std::size_t count = bench.parameters.size();
    auto state = std::make_shared<DeviceArray<float>>(bench.backend, 3 * count);
    auto step = std::make_shared<DeviceArray<Step>>(bench.backend, 1);
    return [=, &bench] {
      bench.backend.adam({state->data(), state->data() + count, state->data() + 2 * count,
                          bench.parameters.data(), count, 1, step->data()});
    };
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
