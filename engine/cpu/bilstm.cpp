#include <algorithm>

#include "engine/cpu/sequence_ops.hpp"
#include "engine/device_array.hpp"
#include "kernels/cpu/lstm.hpp"

namespace sixma::cpu {
namespace {

constexpr int kBases = BiLstmShape::kBases;

class BiLstm final : public BiLstmOp {
 public:
  BiLstm(Backend& backend, const BiLstmShape& shape, int capacity, Passes passes)
      : shape_(shape),
        training_(passes == Passes::kForwardAndBackward),
        bases_(backend, shape.length * capacity),
        weights_(backend, 2, panel_values()),
        transposed_(backend, 2, training_ ? shape.hidden * shape.gate_units() : 0),
        cells_(backend, 2, (training_ ? shape.length : 1) * capacity * shape.hidden),
        gates_(backend, 2, training_ ? shape.length * capacity * shape.gate_units() : 0),
        carried_(backend, 2 * capacity * shape.hidden),
        dweights_(backend, training_ ? panel_values() : 0) {}

  void load(const float* parameters) override {
    for (int direction = 0; direction < 2; ++direction, parameters += shape_.direction_size()) {
      float* weights = part(weights_, direction);
      const float* bias = parameters + shape_.bias_row() * shape_.gate_units();
      for_each_run([&](int row, int column, int packed) {
        const float* from = parameters + row * shape_.gate_units() + column;
        for (int i = 0; i < kPanelUnits; ++i)
          weights[packed + i] = from[i] + (row < kBases ? bias[column + i] : 0.0F);
      });
      if (training_) transpose(weights, part(transposed_, direction));
    }
  }

  void forward(const Batch& batch, void* states) override {
    count_ = batch.count;
    states_ = static_cast<float*>(states);
    for (int sample = 0; sample < count_; ++sample) {
      const PackedWindow window = batch.windows[batch.row(sample)];
      for (int p = 0; p < shape_.length; ++p) bases_.data()[p * count_ + sample] = window.base(p);
    }
    for (int direction = 0; direction < 2; ++direction) lstm_forward(pass(direction));
  }

  // The later direction first: its gates are likelier to be in the cache.
  void backward(const void* dstates, float* gradients) override {
    for (int direction = 1; direction >= 0; --direction) {
      std::fill_n(dweights_.data(), dweights_.size(), 0.0F);
      lstm_backward(pass(direction), {part(transposed_, direction),
                                      static_cast<const float*>(dstates) + direction * shape_.hidden,
                                      carried_.data(), dweights_.data()});
      unpack(gradients + direction * shape_.direction_size());
    }
  }

 private:
  static float* part(const DeviceMatrix& both, int direction) { return &both.top(2).at(direction, 0); }

  int panel_values() const { return shape_.bias_row() * shape_.gate_units(); }

  LstmPass pass(int direction) const {
    return {shape_,
            count_,
            direction == 1,
            bases_.data(),
            part(weights_, direction),
            states_ + direction * shape_.hidden,
            part(cells_, direction),
            training_ ? part(gates_, direction) : nullptr};
  }

  // Calls visit(row, column, packed) for each run of kPanelUnits weights, with its place in the panels.
  void for_each_run(const auto& visit) const {
    int packed = 0;
    for (int unit = 0; unit < shape_.hidden; unit += kPanelUnits) {
      for (int row = 0; row < shape_.bias_row(); ++row) {
        for (int gate = 0; gate < BiLstmShape::kGates; ++gate, packed += kPanelUnits)
          visit(row, gate * shape_.hidden + unit, packed);
      }
    }
  }

  void transpose(const float* weights, float* to) const {
    for (int first = 0; first < shape_.hidden; first += kPanel) {
      for (int panel = 0; panel < shape_.hidden / kPanelUnits; ++panel) {
        const float* block = weights + (panel * shape_.bias_row() + kBases + first) * kPanel;
        for (int column = 0; column < kPanel; ++column) {
          for (int row = 0; row < kPanel; ++row) *to++ = block[row * kPanel + column];
        }
      }
    }
  }

  // Every step adds one base's row, so the bias's gradient is the sum of theirs.
  void unpack(float* gradients) const {
    float* dbias = gradients + shape_.bias_row() * shape_.gate_units();
    std::fill_n(dbias, shape_.gate_units(), 0.0F);
    for_each_run([&](int row, int column, int packed) {
      const float* from = dweights_.data() + packed;
      std::copy_n(from, kPanelUnits, gradients + row * shape_.gate_units() + column);
      for (int i = 0; row < kBases && i < kPanelUnits; ++i) dbias[column + i] += from[i];
    });
  }

  BiLstmShape shape_;
  bool training_;
  int count_ = 0;
  float* states_ = nullptr;
  DeviceArray<std::uint8_t> bases_;
  DeviceMatrix weights_;  // These four have a row for each direction.
  DeviceMatrix transposed_;
  DeviceMatrix cells_;
  DeviceMatrix gates_;
  DeviceArray<float> carried_;
  DeviceArray<float> dweights_;
};

}  // namespace

std::unique_ptr<BiLstmOp> plan_bilstm(Backend& backend, const BiLstmShape& shape, int capacity,
                                      Passes passes) {
  return std::make_unique<BiLstm>(backend, shape, capacity, passes);
}

}  // namespace sixma::cpu
