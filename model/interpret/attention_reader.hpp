#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/model.hpp"

namespace sixma {

class AttentionPredictor;

// Whether it is an attention model, or an ensemble with one.
bool has_attention(const Model& model);

// The attention of a model, or of each member of an ensemble that has any.
class AttentionReader {
 public:
  struct Source {
    std::unique_ptr<AttentionPredictor> predictor;
    int number = 1;  // Its place in the ensemble, from 1.
    double weight = 1;
  };

  // Leaves out, with a warning, members whose attention collapsed in training.
  AttentionReader(const Model& model, const Compute& compute);
  ~AttentionReader();

  bool empty() const { return sources_.empty(); }
  std::span<const Source> sources() const { return sources_; }

  struct Reading {
    std::vector<float> mean;                  // [window][position]; a window's values add up to 1.
    std::vector<std::vector<float>> members;  // The same for each source.
  };
  // Empty for a model without attention.
  Reading read(WindowSpan windows);

 private:
  std::vector<Source> sources_;
};

}  // namespace sixma
