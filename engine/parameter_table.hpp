#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/fused_cnn.hpp"
#include "engine/tensor_file.hpp"

namespace sixma {

// The names and shapes of the arrays in a flat parameter buffer.
class ParameterTable {
 public:
  struct Entry {
    std::string name;
    TensorFile::Shape shape;  // One dimension for a bias; [tap]...[in][out] for weights.
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  // Returns where the array starts.
  std::size_t add(const std::string& name, TensorFile::Shape shape);
  // Adds name.weight and name.bias.
  LinearOffsets add_linear(const std::string& name, const TensorFile::Shape& weight_shape);

  const std::vector<Entry>& entries() const { return entries_; }
  std::size_t size() const { return entries_.empty() ? 0 : entries_.back().offset + entries_.back().size; }

  // Glorot-uniform weights and zero biases.
  std::vector<float> initial_values(std::uint64_t seed) const;
  void store(std::span<const float> values, TensorFile& file) const;
  std::vector<float> load(const TensorFile& file) const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace sixma
