#include "model/evaluation/curves.hpp"

#include <cmath>

namespace sixma {
namespace {

constexpr double kResolution = 0.004;

// Keeps a point that is far from the last one kept or from the next, so that long strides keep both ends.
Curve thin_out(const Curve& curve) {
  const auto far = [](Point a, Point b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y) > kResolution; };
  Curve kept;
  for (std::size_t i = 0; i < curve.size(); ++i)
    if (i == 0 || i + 1 == curve.size() || far(curve[i], kept.back()) || far(curve[i], curve[i + 1]))
      kept.push_back(curve[i]);
  return kept;
}

}  // namespace

Curve roc_curve(const Ranking& ranking) {
  const Confusion calls = count_calls(ranking);
  if (calls.positives() == 0 || calls.negatives() == 0) return {};
  Curve curve{{0, 0}};
  double positives = 0;
  double negatives = 0;
  for (const Tie& tie : ranking) {
    positives += tie.positives;
    negatives += tie.negatives;
    curve.push_back({negatives / calls.negatives(), positives / calls.positives()});
  }
  return thin_out(curve);
}

Curve precision_recall_curve(const Ranking& ranking) {
  const Confusion calls = count_calls(ranking);
  if (calls.positives() == 0 || calls.negatives() == 0) return {};
  Curve curve;
  double positives = 0;
  double called = 0;
  for (const Tie& tie : ranking) {
    called += tie.positives + tie.negatives;
    const double precision = (positives + tie.positives) / called;
    curve.push_back({positives / calls.positives(), precision});
    positives += tie.positives;
    curve.push_back({positives / calls.positives(), precision});
  }
  return thin_out(curve);
}

}  // namespace sixma
