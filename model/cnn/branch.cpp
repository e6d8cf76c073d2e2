#include "model/cnn/branch.hpp"

#include <algorithm>

namespace sixma {

BranchGradients::BranchGradients(const LayerSetup& setup, const std::vector<BranchLayout>& branches) {
  if (setup.passes == Passes::kForward) return;
  for (std::size_t i = 0; i < branches.front().convs.size(); ++i) {
    std::size_t units = 0;
    for (const BranchLayout& branch : branches)
      units = std::max<std::size_t>(units, branch.convs[i].length * branch.convs[i].out);
    at_conv.emplace_back(setup.backend, setup.capacity * units, setup.type);
  }
}

ConvStack::ConvStack(const LayerSetup& setup, const BranchLayout& layout, int number)
    : encoder_(setup, layout.encoding, layout.table, layout.convs.front().length + layout.encoding.kmer - 1) {
  for (std::size_t i = 0; i < layout.convs.size(); ++i) {
    Conv1dShape shape = layout.convs[i];
    if (i == 0) shape.in_pitch = encoder_.pitch();
    blocks_.emplace_back(setup, shape, layout.conv_offsets[i], layout.convs.size() * number + i);
  }
}

void ConvStack::load(const float* parameters) {
  for (ConvBlock& block : blocks_) block.load(parameters);
}

const void* ConvStack::forward(const Batch& batch) {
  const void* x = encoder_.forward(batch);
  for (ConvBlock& block : blocks_) x = block.forward(batch, x);
  return x;
}

void ConvStack::backward(int count, BranchGradients& between, float* gradients) {
  for (std::size_t i = blocks_.size(); i-- > 0;) {
    blocks_[i].backward(count, between.at_conv[i].view(), i > 0 ? between.at_conv[i - 1].data() : nullptr,
                        gradients);
  }
}

Branch::Branch(const LayerSetup& setup, const BranchLayout& layout, int number)
    : stack_(setup, layout, number),
      dense_(setup, DenseShape{layout.convs.back().length * layout.convs.back().out, 1}, setup.type,
             layout.dense) {}

void Branch::load(const float* parameters) {
  stack_.load(parameters);
  dense_.load(parameters);
}

void Branch::backward(int count, const float* dlogits, BranchGradients& between, float* gradients) {
  dense_.backward(count, dlogits, between.at_conv.back().data(), gradients);
  stack_.backward(count, between, gradients);
}

}  // namespace sixma
