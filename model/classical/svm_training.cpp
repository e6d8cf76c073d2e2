#include "model/classical/svm_training.hpp"

#include <svm.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>

#include "engine/devices.hpp"
#include "engine/parallel.hpp"
#include "model/dataset/splits.hpp"

namespace sixma {
namespace {

constexpr int kLowestPower = -5;
constexpr int kPowers = 11;
constexpr std::size_t kGridFolds = 5;
constexpr double kCacheMegabytes = 512;

// Each thread keeps one block from fold to fold: fresh pages for a kernel cost a fifth of a fit.
svm_node* node_memory(std::size_t count) {
  static thread_local std::optional<DeviceArray<svm_node>> block;
  if (!block || block->size() < count)
    block.emplace(cpu_backend(), count + count / 16);  // Folds vary a little.
  return block->data();
}

// The rows in LIBSVM's form: either their kernel values, or their features. A thread has one at a time.
class SvmRows {
 public:
  SvmRows(const FeatureTable& features, double gamma, bool precomputed)
      : gamma_(gamma),
        precomputed_(precomputed),
        pitch_(precomputed ? features.rows + 2 : features.columns + 1),
        nodes_(node_memory(features.rows * pitch_)) {
    if (precomputed) {
      fill_kernel(features);
    } else {
      fill_features(features);
    }
  }

  svm_node* operator[](std::size_t row) const { return nodes_ + row * pitch_; }
  double kernel(std::size_t row, std::size_t other) const { return (*this)[row][other + 1].value; }
  double gamma() const { return gamma_; }
  bool precomputed() const { return precomputed_; }

 private:
  // A row is its number from 1, then its kernel values, then an end mark.
  void fill_kernel(const FeatureTable& features) {
    RbfKernel rbf(cpu_backend(), features, gamma_);
    const std::size_t chunk = RbfKernel::chunk_rows(cpu_backend());
    for (std::size_t first = 0; first < features.rows; first += chunk) {
      const std::size_t count = std::min(chunk, features.rows - first);
      const Matrix values = rbf.compute({features.row(first).data(), count * features.columns});
      for (int i = 0; std::cmp_less(i, count); ++i) {
        svm_node* node = (*this)[first + i];
        *node++ = {0, static_cast<double>(first + i + 1)};
        for (int other = 0; std::cmp_less(other, features.rows); ++other)
          *node++ = {other + 1, RbfKernel::kScale * values.at(i, other)};
        *node = {-1, 0};
      }
    }
  }

  // Zeros stay in: rows that line up spare LIBSVM's sparse product its unpredictable branches.
  void fill_features(const FeatureTable& features) {
    for (std::size_t row = 0; row < features.rows; ++row) {
      svm_node* node = (*this)[row];
      for (int index = 1; const float value : features.row(row)) *node++ = {index++, value};
      *node = {-1, 0};
    }
  }

  double gamma_;
  bool precomputed_;
  std::size_t pitch_;
  svm_node* nodes_;
};

struct Solution {
  std::vector<std::uint32_t> rows;  // The support vectors.
  std::vector<float> weights;
  double bias = 0;
};

Solution solve(const SvmRows& all, LabelSpan labels, Rows rows, double cost) {
  static std::once_flag silenced;
  std::call_once(silenced, [] { svm_set_print_string_function([](const char* /*text*/) {}); });

  std::vector<svm_node*> inputs;
  std::vector<double> targets;
  for (const std::uint32_t row : rows) {
    inputs.push_back(all[row]);
    targets.push_back(labels[row] != 0 ? 1 : -1);
  }
  const auto half = static_cast<double>(rows.size()) / 2;
  std::array classes{1, -1};
  std::array class_weights{half / std::ranges::count(targets, 1), half / std::ranges::count(targets, -1)};
  const svm_problem problem{static_cast<int>(rows.size()), targets.data(), inputs.data()};
  const svm_parameter parameter{
      .svm_type = C_SVC,
      .kernel_type = all.precomputed() ? PRECOMPUTED : RBF,
      .gamma = all.gamma(),
      .cache_size = kCacheMegabytes,
      .eps = 1e-3,
      .C = cost,
      .nr_weight = 2,
      .weight_label = classes.data(),
      .weight = class_weights.data(),
      // Shrinking saves kernel entries, which cost nothing once they are precomputed.
      .shrinking = all.precomputed() ? 0 : 1};
  const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
  const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &parameter));

  const double sign = model->label[0];  // LIBSVM's decision favours its first class.
  Solution solution{.bias = -sign * model->rho[0]};
  for (int i = 0; i < model->l; ++i) {
    solution.rows.push_back(rows[model->sv_indices[i] - 1]);
    solution.weights.push_back(static_cast<float>(sign * model->sv_coef[0][i]));
  }
  return solution;
}

// Each class's share of right calls among `rows`, summed.
double recall_sum(const SvmRows& all, LabelSpan labels, const Solution& solution, Rows rows) {
  std::array<double, 2> right{};
  std::array<double, 2> total{};
  for (const std::uint32_t row : rows) {
    double decision = solution.bias;
    for (std::size_t i = 0; i < solution.rows.size(); ++i)
      decision += solution.weights[i] * all.kernel(row, solution.rows[i]);
    ++total[labels[row]];
    if ((decision > 0) == (labels[row] != 0)) ++right[labels[row]];
  }
  return right[0] / total[0] + right[1] / total[1];
}

std::vector<std::uint32_t> deal_grid_folds(std::span<const std::uint32_t> groups, LabelSpan labels,
                                           std::uint64_t seed) {
  const std::vector<double> shares(kGridFolds, 1.0 / kGridFolds);
  std::vector<std::uint32_t> folds = deal_groups(groups, labels, shares, seed);
  std::array<bool, 2 * kGridFolds> has_class{};
  for (std::size_t row = 0; row < labels.size(); ++row) has_class[2 * folds[row] + labels[row]] = true;
  if (std::ranges::count(has_class, false) > 0)
    throw std::runtime_error(
        "--grid needs both classes in each of its 5 folds, and the training windows that share no 20-mer are "
        "too few for that; give --cost and --gamma instead");
  return folds;
}

double gamma_for(const FeatureTable& features, const Gamma& gamma) {
  if (const double* value = std::get_if<double>(&gamma)) return *value;
  if (gamma == Gamma(GammaRule::kAuto)) return 1.0 / features.columns;
  const double variance = squared_norm(centred(features).values) / features.rows;
  return variance > 1 / kLargestSvmSetting ? 1 / variance : kLargestSvmSetting;
}

}  // namespace

SvmSettings search_grid(const FeatureTable& features, LabelSpan labels, std::span<const std::uint32_t> groups,
                        std::uint64_t seed) {
  const std::vector<std::uint32_t> folds = deal_grid_folds(groups, labels, seed);
  const auto value_at = [](std::size_t step) {
    return std::ldexp(1.0, kLowestPower + static_cast<int>(step));
  };

  SvmSettings best;
  double best_merit = -1;
  for (int gamma_step = 0; gamma_step < kPowers; ++gamma_step) {
    const SvmRows all(features, value_at(gamma_step), true);
    std::array<std::array<double, kGridFolds>, kPowers> merits{};
    parallel_for(kPowers * kGridFolds, [&](std::size_t item, int /*worker*/) {
      const Split split = split_at(folds, item % kGridFolds);
      const Solution solution = solve(all, labels, split.train, value_at(item / kGridFolds));
      merits[item / kGridFolds][item % kGridFolds] = recall_sum(all, labels, solution, split.test);
    });
    for (int cost_step = 0; cost_step < kPowers; ++cost_step) {
      const double merit = std::reduce(merits[cost_step].begin(), merits[cost_step].end());
      if (merit <= best_merit) continue;
      best_merit = merit;
      best = {.cost = value_at(cost_step), .gamma = all.gamma()};
    }
  }
  return best;
}

SupportVectors fit_svm(const FeatureTable& features, LabelSpan labels, const SvmSettings& settings) {
  const SvmRows all(features, gamma_for(features, settings.gamma), features.rows <= kMostPrecomputedRows);
  const Solution solution = solve(all, labels, all_rows(features.rows), settings.cost);
  FeatureTable vectors{solution.rows.size(), features.columns};
  for (std::size_t i = 0; i < vectors.rows; ++i)
    std::ranges::copy(features.row(solution.rows[i]), vectors.row(i).begin());
  return {std::move(vectors), solution.weights, solution.bias, all.gamma(), settings.cost};
}

}  // namespace sixma
