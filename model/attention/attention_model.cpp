#include "model/attention/attention_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/layer_trainer.hpp"
#include "engine/random.hpp"
#include "model/attention/attention_predictor.hpp"

namespace sixma {
namespace {

constexpr std::size_t kHidden = 128;

// Returns where the parameters start. They lie as BiLstmShape says.
std::size_t add_bilstm(ParameterTable& table) {
  constexpr std::size_t kGateUnits = BiLstmShape::kGates * kHidden;
  const std::size_t start = table.size();
  for (const std::string direction : {"lstm.forward", "lstm.reverse"}) {
    table.add(direction + ".input", {BiLstmShape::kBases, kGateUnits});
    table.add(direction + ".recurrent", {kHidden, kGateUnits});
    table.add(direction + ".bias", {kGateUnits});
  }
  return start;
}

}  // namespace

AttentionModel::AttentionModel(CnnDesign design, Weights weights, std::optional<Focus> focus)
    : NeuralModel(std::move(weights)), design_(std::move(design)), focus_(focus) {
  layout_.branches = design_.lay_out(table_);
  layout_.query = table_.add_linear("query", {design_.branches.size(), 2 * kHidden});
  layout_.lstm = {design_.shape.length, kHidden};
  layout_.lstm_offset = add_bilstm(table_);
  layout_.output = table_.add_linear("output", {4 * kHidden, 1});
}

ModelPointer AttentionModel::load(const TensorFile& file, WindowShape shape) {
  const AttentionModel blank(CnnDesign::load(file, shape));
  return std::make_shared<AttentionModel>(blank.design_, Weights::load(blank.table_, file),
                                          Focus::load(file));
}

TensorFile AttentionModel::store() const {
  TensorFile file;
  design_.store(file);
  weights().store(table_, file);
  if (focus_) focus_->store(file);
  return file;
}

Facts AttentionModel::describe() const {
  Facts facts = design_.describe();
  facts.emplace_back("BiLSTM", fmt::format("{} units each way", kHidden));
  // An ensemble's card shows only the first fact of each member.
  if (focus_)
    facts.emplace(focus_->collapsed() ? facts.begin() : facts.end(), "attention", focus_->describe());
  facts.emplace_back("parameters", fmt::to_string(table_.size()));
  return facts;
}

std::unique_ptr<Predictor> AttentionModel::predictor(const Compute& compute, std::size_t) const {
  return std::make_unique<AttentionPredictor>(*this, compute);
}

std::shared_ptr<const NeuralModel> AttentionModel::with_weights(Weights weights) const {
  return std::make_shared<AttentionModel>(design_, std::move(weights));
}

// The query starts with a large bias, or attention would change sign with the CNN's verdict.
std::vector<float> AttentionModel::initial_values(std::uint64_t seed, std::size_t rows) const {
  std::vector<float> values = table_.initial_values(seed);
  Random random(derive_seed(seed, 0));
  const auto redraw = [&](std::string_view name, float reach) {
    const auto entry = std::ranges::find(table_.entries(), name, &ParameterTable::Entry::name);
    for (float& value : std::span(values).subspan(entry->offset, entry->size))
      value = random.uniform(-reach, reach);
  };
  redraw("query.weight", 0.5F);
  if (rows >= kLargeSet) {
    // Attention stays even through a long training unless the bases move the states strongly from the start.
    redraw("query.bias", 2);
    redraw("lstm.forward.input", 1);
    redraw("lstm.reverse.input", 1);
  } else {
    // The query points along the output's weights on the states, so attention goes to what argues for a site.
    // Left to chance, it as often avoids a motif, and a short training does not turn it round.
    constexpr float kGain = 20;
    const float* readout = &values[layout_.output.weights + 2 * kHidden];
    for (std::size_t unit = 0; unit < 2 * kHidden; ++unit)
      values[layout_.query.bias + unit] = kGain * readout[unit];
  }
  return values;
}

// Long training sharpens attention until it collapses, so large sets get few epochs.
Recipe AttentionModel::default_recipe(std::size_t rows, bool fine_tuning) const {
  const bool large = rows >= kLargeSet;
  const bool all_trained = fine_tuning && weights().values.size() == table_.size();
  const double fresh_rate = large ? 5e-3 : 3e-3;
  return {.epochs = large ? 2 : 10,
          .batch = default_batch(rows),
          .learning_rate = all_trained ? fine_tuning_rate(rows) : fresh_rate,
          .dropout = 0.25};
}

std::unique_ptr<Trainer> AttentionModel::trainer(const Compute& compute, const TrainerSetup& setup) const {
  const auto make_network = [this](const LayerSetup& layers) {
    return std::make_unique<AttentionNetwork>(layers, layout_);
  };
  return make_layer_trainer(compute.backend, training_type(compute), make_network, setup);
}

}  // namespace sixma
