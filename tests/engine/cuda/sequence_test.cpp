// The attention and BiLSTM kernels on the emulator, whose memory is the host's.
#include "kernels/cuda/sequence.hpp"

#include "engine/cuda/bilstm.hpp"
#include "engine/devices.hpp"
#include "tests/support/gradients.hpp"

namespace sixma::gpu {
namespace {

using Floats = std::vector<float>;

Floats random_floats(Random& random, std::size_t count) {
  const Values values = random_values(random, count);
  return {values.begin(), values.end()};
}

TEST_CASE("the fused attention kernels match the CPU's") {
  for (const auto& [length, width] : {std::pair{41, 256}, {255, 40}, {11, 300}}) {
    constexpr int kCount = 2;
    Random random(length);
    Floats states = random_floats(random, length * kCount * width);
    const Floats query = random_floats(random, kCount * width);
    const Floats dsummary = random_floats(random, 2 * query.size());
    std::vector<Floats> wanted{Floats(kCount * length), dsummary, query, states};
    std::vector<Floats> found = wanted;
    const auto operands = [&](std::vector<Floats>& out) {
      return AttentionOperands{kCount, length, width, {states.data()}, out[0].data(), out[1].data()};
    };
    cpu_backend().attend(operands(wanted), query.data());
    cpu_backend().attend_backward(operands(wanted), {dsummary.data(), wanted[2].data(), {wanted[3].data()}});
    queue_attend(nullptr, operands(found), query.data());
    queue_attend_backward(nullptr, operands(found), {dsummary.data(), found[2].data(), {found[3].data()}});
    for (std::size_t i = 0; i < wanted.size(); ++i) CHECK(largest_difference(found[i], wanted[i]) < 1e-5);
  }
}

TEST_CASE("the BiLSTM's input is one-hot and position-major, in the batch's order") {
  const BasePlanes words[] = {{0b01, 0b10}, {0b11, 0b01}};  // TG and CT
  const std::uint32_t order[] = {1, 0};
  const Step step;
  Floats steps(16, -1);
  queue_one_hot_steps(nullptr, {{words, 2, 2}, 2, nullptr, order, &step}, {steps.data()});
  CHECK(steps == Floats{0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
}

TEST_CASE("LSTM weights go to their places in cuDNN's space, transposed, and come back") {
  constexpr BiLstmShape kShape{11, 64};
  LstmPlaces places;
  int next = 0;
  for (auto& direction : places.gates) {
    for (GatePlaces& gate : direction) {
      gate = {next + 64, next + 5 * 64, next};
      next += (5 + 64) * 64;
    }
  }
  Floats parameters(kShape.parameter_count());
  std::iota(parameters.begin(), parameters.end(), 0);
  Floats space(next);
  queue_pack_lstm(nullptr, kShape, places, parameters.data(), {space.data()});
  const auto reverse_cell_gate = [&](int row, int unit) {
    return kShape.direction_size() + row * kShape.gate_units() + 2 * 64 + unit;
  };
  CHECK(space[places.gates[1][2].input + 7 * 4 + 3] == reverse_cell_gate(3, 7));
  CHECK(space[places.gates[1][2].recurrent + 7 * 64 + 9] == reverse_cell_gate(4 + 9, 7));
  CHECK(space[places.gates[1][2].bias + 7] == reverse_cell_gate(kShape.bias_row(), 7));
  Floats back(parameters.size());
  queue_unpack_lstm(nullptr, kShape, places, {space.data()}, back.data());
  CHECK(back == parameters);
}

TEST_CASE("cuDNN accepts the BiLSTM's descriptors in every type") {
  for (const ElementType type : {ElementType::kFloat32, ElementType::kBfloat16, ElementType::kFloat16}) {
    CHECK_NOTHROW(describe_bilstm({41, 128}, type));
    CHECK_NOTHROW(describe_steps(41, 256, 4, type));
  }
  CHECK_THROWS(describe_bilstm({41, 0}, ElementType::kFloat32));
}

}  // namespace
}  // namespace sixma::gpu
