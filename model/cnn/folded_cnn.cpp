#include "model/cnn/folded_cnn.hpp"

#include <utility>

namespace sixma {
namespace {

// What each folded channel stands for: [k-mer, then any density][channel of the encoding].
std::vector<float> meanings_of(const BranchLayout& branch) {
  std::vector<float> meanings = branch.table;
  if (branch.encoding.density) {
    meanings.resize(meanings.size() + branch.encoding.channels);
    meanings.back() = 1;
  }
  return meanings;
}

void fold(BranchLayout& branch, std::vector<float>& parameters) {
  Conv1dShape& conv = branch.convs.front();
  const std::vector<float> meanings = meanings_of(branch);
  const int channels = static_cast<int>(meanings.size()) / conv.in;
  const std::size_t filters = std::exchange(branch.conv_offsets.front().weights, parameters.size());
  for (int tap = 0; tap < conv.taps; ++tap) {
    for (int channel = 0; channel < channels; ++channel) {
      for (int out = 0; out < conv.out; ++out) {
        double sum = 0;
        for (int in = 0; in < conv.in; ++in)
          sum += double{meanings[channel * conv.in + in]} *
                 parameters[filters + (tap * conv.in + in) * conv.out + out];
        parameters.push_back(static_cast<float>(sum));
      }
    }
  }
  const int kmers = 1 << 2 * branch.encoding.kmer;
  conv.in = conv.in_pitch = branch.encoding.channels = channels;
  branch.table.assign(kmers * channels, 0);
  for (int kmer = 0; kmer < kmers; ++kmer) branch.table[kmer * channels + kmer] = 1;
}

}  // namespace

FoldedCnn::FoldedCnn(const CnnModel& model) : layout(model.layout()), parameters(model.weights().values) {
  for (BranchLayout& branch : layout.branches) fold(branch, parameters);
  layout.parameter_count = parameters.size();
}

}  // namespace sixma
