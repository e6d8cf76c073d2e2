// The BiLSTM and attention layers on one thread, and the whole attention model on every thread.
#include "engine/layers/attention.hpp"

#include <fmt/core.h>

#include "bench/suite.hpp"
#include "model/attention/attention_model.hpp"
#include "model/ensemble/ensemble.hpp"
#include "model/model_file.hpp"

namespace sixma::bench {
namespace {

using ModelHandle = std::shared_ptr<const AttentionModel>;

double lstm_flop(const BiLstmShape& shape) { return 2.0 * shape.length * shape.parameter_count(); }

// Both layers after a forward pass, at the size of a part of a batch. Activations stand in for gradients.
struct Pass {
  Pass(Workbench& bench, const AttentionModel& model, int count)
      : shape(model.layout().lstm),
        type(bench.backend.traits().mixed_training),
        batch{bench.placed.windows(), count},
        lstm(bench.backend.plan_bilstm(shape, type, count, Passes::kForwardAndBackward)),
        parameters(bench.backend, model.weights().values),
        gradients(bench.backend, parameters.size()),
        states(bench.backend, static_cast<std::size_t>(count) * shape.length * 2 * shape.hidden, type),
        dstates(bench.backend, static_cast<std::size_t>(count) * shape.length * 2 * shape.hidden, type),
        query(bench.backend, count, 2 * shape.hidden),
        weights(bench.backend, count, shape.length),
        summary(bench.backend, count, 4 * shape.hidden),
        operands{count, shape.length, 2 * shape.hidden, states.view(), weights.data(), summary.data()} {
    lstm->load(parameters.data() + model.layout().lstm_offset);
    lstm->forward(batch, states.data());
    bench.backend.attend(operands, query.data());
  }

  BiLstmShape shape;
  ElementType type;
  Batch batch;
  std::unique_ptr<BiLstmOp> lstm;
  DeviceArray<float> parameters, gradients;
  DeviceTensor states, dstates;
  DeviceMatrix query, weights, summary;
  AttentionOperands operands;
};

void add_sequence_layers(Workbench& bench, const ModelHandle& model) {
  Backend& backend = bench.backend;
  const int count = backend.traits().is_gpu ? 2048 : backend.traits().training_part;
  const BiLstmShape shape = model->layout().lstm;
  const double state_bytes = 2.0 * shape.length * shape.hidden * bytes_of(backend.traits().mixed_training);
  const auto add_pass = [&](const char* name, double flop, int state_arrays,
                            const std::function<void(Pass&)>& run) {
    add(bench, fmt::format("layer/{}", name), count, flop, [=, &bench]() -> Work {
      return {[pass = std::make_shared<Pass>(bench, *model, count), run] { run(*pass); },
              {count * flop, count * state_bytes * state_arrays}};
    });
  };
  const double flop = lstm_flop(shape);
  add_pass("bilstm/forward", flop, 1, [](Pass& pass) { pass.lstm->forward(pass.batch, pass.states.data()); });
  add_pass("bilstm/forward_and_backward", 3 * flop, 2, [](Pass& pass) {
    pass.lstm->forward(pass.batch, pass.states.data());
    pass.lstm->backward(pass.states.data(), pass.gradients.data());
  });
  add_pass("attention/forward", 0, 1,
           [&backend](Pass& pass) { backend.attend(pass.operands, pass.query.data()); });
  add_pass("attention/backward", 0, 2, [&backend](Pass& pass) {
    backend.attend_backward(pass.operands, {pass.summary.data(), pass.query.data(), pass.dstates.view()});
  });
}

}  // namespace

void add_attention(Workbench& bench) {
  const ModelPointer bundled = open_model("rice-attention").model;
  const auto model = std::dynamic_pointer_cast<const AttentionModel>(
      dynamic_cast<const Ensemble&>(*bundled).members().front().model);
  add_sequence_layers(bench, model);
  const Subject subject{model, lstm_flop(model->layout().lstm) + flop_of(model->layout().branches)};
  for (const int batch : {64, 256, 2048}) add_training(bench, "attention/train", subject, batch);
  add_scoring(bench, "attention/score", subject);
}

}  // namespace sixma::bench
