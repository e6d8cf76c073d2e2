#include <sixma/sixma.hpp>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 4) throw sixma::UsageError("usage: train_and_score SITES OTHERS WINDOWS");

  const auto data = sixma::read_dataset({.positive = {argv[1]}, .negative = {argv[2]}}, std::nullopt);
  const auto model = sixma::train(data, {.options = {.network = {.epochs = 10}}});
  sixma::save_model(model, "mine.safetensors");

  for (const auto& [id, sequence, score] : sixma::predict(model, {argv[3]})) {
    if (score) std::cout << id << '\t' << *score << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
