#include "model/architectures.hpp"
#include "model/attention/attention_predictor.hpp"
#include "model/cnn/cnn_model.hpp"
#include "model/dataset/splits.hpp"
#include "model/ensemble/ensemble.hpp"
#include "model/interpret/attention_reader.hpp"
#include "model/training/device_dataset.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/gradients.hpp"
#include "tests/support/planted.hpp"
#include "tests/support/progress.hpp"

namespace sixma {
namespace {

AttentionModel untrained(WindowShape shape) {
  const AttentionModel blank({shape});
  return AttentionModel({shape}, {blank.initial_values(1, 0)});
}

std::span<float> array_of(const AttentionModel& model, std::vector<float>& values, std::string_view name) {
  const auto entry = std::ranges::find(model.parameter_table().entries(), name, &ParameterTable::Entry::name);
  return std::span(values).subspan(entry->offset, entry->size);
}

// Forward states that grow with each step, and a query that seeks them: attention goes to the last bases.
std::shared_ptr<const NeuralModel> fixed_on_the_end(WindowShape shape) {
  const AttentionModel model = untrained(shape);
  std::vector<float> values(model.parameter_table().size());
  std::ranges::fill(array_of(model, values, "query.bias"), 10);
  const std::span gates = array_of(model, values, "lstm.forward.bias");
  std::ranges::fill(gates, 10);
  std::ranges::fill(gates.subspan(256, 128), 0.01F);
  // Each unit feeds its own cell, so the growth is exponential.
  for (int unit = 0; unit < 128; ++unit)
    array_of(model, values, "lstm.forward.recurrent")[unit * 513 + 256] = 0.45F;
  return model.with_weights({values});
}

DEVICE_TEST("the attention network's gradients match finite differences") {
  constexpr int kBatch = 3;
  const Dataset data = planted_data(kBatch, 1, {11, 'A'});
  const AttentionModel model = untrained(data.shape);
  std::vector<float> parameters = model.weights().values;
  for (const std::string_view name : {"lstm.forward.input", "lstm.reverse.input", "output.weight"}) {
    for (float& value : array_of(model, parameters, name)) value *= 10;  // Slopes well above fp32's noise.
  }
  const DeviceDataset placed(backend, data);
  const DeviceArray<std::uint32_t> order(backend, all_rows(kBatch));
  Progress silent;
  const auto stepped = [&] {
    auto trainer = model.trainer({backend, silent, Precision::kFp32},
                                 {parameters, placed.windows(), placed.labels(), order.data(), kBatch, 96});
    trainer->step({.dropout_key = 3});
    return trainer;
  };
  const std::vector<float> gradients = stepped()->gradients();
  for (const auto& entry : model.parameter_table().entries()) {
    if (entry.name.find("conv") != std::string::npos) continue;  // A step this long would cross ReLU's kink.
    CAPTURE(entry.name);
    const auto array = std::span(gradients).subspan(entry.offset, entry.size);
    const auto steepest = std::ranges::max_element(array, {}, [](float g) { return std::abs(g); });
    const double slope = finite_difference(
        parameters[entry.offset + (steepest - array.begin())],
        [&] { return stepped()->take_loss() / kBatch; }, 0.02F);
    CHECK(*steepest / slope == doctest::Approx(1).epsilon(5e-3));
  }
}

KERNEL_TEST("a window's score and attention do not depend on its row") {
  const Dataset data = planted_data(29, 1, {67, 'A'});
  Progress silent;
  AttentionPredictor predictor(untrained(data.shape), {backend, silent});
  const std::vector<float> scores = predictor.score(data.windows.span());
  const std::vector<float> attention = predictor.attention(data.windows.span());
  for (const std::size_t first : {7, 28}) {
    const WindowSpan rest = data.windows.span().slice(first, data.size() - first);
    CHECK(std::ranges::equal(predictor.score(rest), std::span(scores).subspan(first)));
    CHECK(std::ranges::equal(predictor.attention(rest), std::span(attention).subspan(first * 67)));
  }
  CHECK(std::accumulate(attention.begin(), attention.end(), 0.0) == doctest::Approx(29));
}

TEST_CASE("--scorer is for CNNs, and does not fail an attention model once it is trained") {
  const Dataset data = planted_data(3, 1, {11, 'A'});
  const AttentionModel model = untrained(data.shape);
  Progress silent;
  const auto scores = [&](Scorer scorer) {
    return model.predictor({cpu_backend(), silent, Precision::kMixed, scorer}, 3)->score(data.windows.span());
  };
  CHECK(scores(Scorer::kTables) == scores(Scorer::kAuto));
}

TEST_CASE("--init takes a CNN's branches, and each seed starts its own BiLSTM") {
  const Dataset data = planted_data(16, 1, {11, 'A'});
  const CnnModel blank({data.shape, {BranchKind::kDimer}});
  const auto cnn = blank.with_weights({blank.initial_values(9)});
  Progress silent;
  const auto learner = make_learner({"attention", {.init = cnn, .epochs = 1, .learning_rate = 1e-9}}, data,
                                    {cpu_backend(), silent});
  const auto values = [&](std::uint64_t seed) {
    const ModelPointer stored = load_model(store_model(*learner->fit(all_rows(16), seed, silent).model));
    return dynamic_cast<const AttentionModel&>(*stored).weights().values;
  };
  const std::vector<float> first = values(1);
  const std::size_t shared = blank.layout().coordinator.weights;
  CHECK(largest_difference(std::span(first).first(shared), std::span(cnn->weights().values).first(shared)) <
        1e-8);
  CHECK(largest_difference(first, values(2)) > 0.1);
  CHECK(first == values(1));
}

TEST_CASE("the start suits the rows of the fit, as the recipe does, and not the whole data set") {
  const auto fitted = [](std::size_t windows) {
    const Dataset data = planted_data(windows, 1, {11, 'A'});
    Progress silent;
    const auto learner =
        make_learner({"attention", {.epochs = 1, .branches = {"monomer"}}}, data, {cpu_backend(), silent});
    return store_model(*learner->fit(all_rows(16), 1, silent).model).serialize();
  };
  CHECK((fitted(kLargeSet) == fitted(16)));

  const AttentionModel blank(CnnDesign{{11, 'A'}});
  CHECK((blank.initial_values(1, kLargeSet - 1) == blank.initial_values(1, 16)));
  CHECK((blank.initial_values(1, kLargeSet) != blank.initial_values(1, 16)));
}

TEST_CASE("attention has collapsed if it sits on one position, or on lone bases") {
  const auto focus = [](const std::vector<float>& attention) { return Focus::measure(attention, 11); };
  CHECK_FALSE(focus({0, 0, 0, 0.2F, 0.2F, 0.4F, 0.2F, 0, 0, 0, 0}).collapsed());
  CHECK(focus({0.25F, 0, 0, 0.25F, 0, 0.25F, 0, 0, 0.25F, 0, 0}).collapsed());
  CHECK(focus({0, 0, 0, 0, 0, 0, 0, 0.1F, 0.1F, 0.1F, 0.7F}).describe() ==
        "collapsed: 70% at offset +5; 100% of positives have 4 active bases in a row");
}

TEST_CASE("unevenness is the share of attention above the even level") {
  CHECK(unevenness(std::vector{0.25F, 0.25F, 0.25F, 0.25F, 0.5F, 0.5F, 0.0F, 0.0F}, 4) ==
        doctest::Approx(0.25));
}

TEST_CASE("training warns of collapsed attention, the model records it, and it is not read") {
  const Dataset data = planted_data(16, 1, {11, 'A'});
  Warnings warnings;
  const Compute compute{cpu_backend(), warnings};
  const auto learner =
      make_learner({"attention", {.init = fixed_on_the_end(data.shape), .epochs = 1, .learning_rate = 1e-9}},
                   data, compute);
  const ModelPointer collapsed = load_model(store_model(*learner->fit(all_rows(16), 1, warnings).model));
  CHECK(warnings.lines.at(0).starts_with("attention collapsed"));
  CHECK(AttentionReader(*collapsed, compute).empty());

  const Member members[] = {{collapsed}, {std::make_shared<AttentionModel>(untrained(data.shape))}};
  CHECK(Ensemble(members).describe().at(0).second.find("collapsed") != std::string::npos);
  const AttentionReader reader(Ensemble(members), compute);
  REQUIRE(reader.sources().size() == 1);
  CHECK(reader.sources().front().number == 2);
  CHECK(warnings.lines.back().find("member 1 is not used") != std::string::npos);
}

}  // namespace
}  // namespace sixma
