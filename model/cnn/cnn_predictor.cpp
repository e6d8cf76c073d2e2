#include "model/cnn/cnn_predictor.hpp"

#include <algorithm>

#include "engine/workers.hpp"
#include "model/cnn/branch_tables.hpp"
#include "model/cnn/folded_cnn.hpp"
#include "model/cnn/fused_check.hpp"
#include "model/cnn/layer_branches.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

// Branches with a table are looked up. The others run fused if they can, and else as layers.
struct Paths {
  FoldedCnn folded;
  std::unique_ptr<BranchTables> tables{};
  std::shared_ptr<BranchScorer> fused{};
  ElementType layer_type = ElementType::kFloat32;
};

// The job from which Scorer::kAuto takes tables: what the other path scores while they are built.
std::size_t worth_tables(const Backend& backend, bool fused) {
  if (!backend.traits().is_gpu) return 40'000;
  return fused ? 16'000'000 : 4'000'000;
}

class CnnPredictor final : public Predictor {
 public:
  CnnPredictor(const CnnModel& model, Backend& backend, Paths paths)
      : backend_(backend),
        paths_(std::move(paths)),
        layout_(paths_.folded.layout),
        names_(model.design().branch_names()),
        coordinator_(model.coordinator()),
        parameters_(backend, paths_.folded.parameters),
        looked_up_(paths_.tables ? paths_.tables->covered() : 0),
        chunk_(16 * backend.traits().scoring_batch),
        capacity_(std::max(chunk_, 4096)) {}

  std::string method() const override {
    return looked_up_ != 0 ? "tables" : paths_.fused ? "fused" : "layers";
  }
  bool uses_tables() const override { return looked_up_ != 0; }
  std::size_t tables_pay_from() const override { return worth_tables(backend_, paths_.fused != nullptr); }
  std::vector<std::string> confidence_names() const override { return names_; }

  void score_into(WindowSpan windows, std::span<float> scores, std::span<float> confidences) override {
    workers_.share_out(windows.count, chunk_, [&](std::size_t first, int count, Worker& mine) {
      const WindowSpan part = windows.slice(first, count);
      mine.windows.upload({part.words, part.word_count()});
      const Matrix logits = mine.logits.top(coordinator_.branches).column_range(0, count);
      if (looked_up_ != 0) paths_.tables->look_up(windows_of(mine, count), logits);
      finish(mine, logits, scores.subspan(first, count));
      if (!confidences.empty()) download_transposed(logits, confidences.subspan(first * logits.rows));
    });
  }

  void scan(const PackedStretch& host, float threshold, std::vector<SiteCall>& calls) override {
    if (looked_up_ == 0) return Predictor::scan(host, threshold, calls);
    const PackedStretch stretch = place(host);
    const int chunk_words = capacity_ / 64;
    std::vector<std::vector<SiteCall>> found(divide_up(host.word_count, chunk_words));
    workers_.share_out(host.word_count, chunk_words, [&](std::size_t first, int words, Worker& mine) {
      const int count = shortlist(stretch, first, words, threshold, mine);
      if (count == 0) return;
      std::vector<std::uint32_t> offsets(count);
      std::vector<float> scores(count);
      backend_.table_ops().cut_windows(stretch, mine.kept_offsets.data(), count, mine.windows.data());
      finish(mine, mine.kept_logits.top(coordinator_.branches).column_range(0, count), scores);
      mine.kept_offsets.download(offsets);
      for (int i = 0; i < count; ++i) {
        if (scores[i] >= threshold)
          found[first / chunk_words].push_back({offsets[i], host.strand(offsets[i]), scores[i]});
      }
    });
    calls.clear();
    for (const auto& part : found) calls.insert(calls.end(), part.begin(), part.end());
  }

 private:
  struct Worker {
    Worker(Backend& backend, int capacity, const CnnLayout& layout)
        : windows(backend, static_cast<std::size_t>(capacity) * words_for(layout.window_length)),
          logits(backend, static_cast<int>(layout.branches.size()), capacity),
          kept_logits(backend, static_cast<int>(layout.branches.size()), capacity),
          offsets(backend, capacity),
          kept_offsets(backend, capacity),
          scores(backend, capacity) {}

    DeviceArray<BasePlanes> windows;
    DeviceMatrix logits;
    DeviceMatrix kept_logits;
    DeviceArray<std::uint32_t> offsets;
    DeviceArray<std::uint32_t> kept_offsets;
    DeviceArray<float> scores;
    std::shared_ptr<BranchScorer> branches;
  };

  std::unique_ptr<Worker> make_worker() const {
    auto worker = std::make_unique<Worker>(backend_, capacity_, layout_);
    worker->branches = paths_.fused ? paths_.fused
                                    : std::make_shared<LayerBranches>(backend_, paths_.layer_type, layout_,
                                                                      parameters_.data());
    return worker;
  }

  WindowSpan windows_of(const Worker& worker, int count) const {
    return {worker.windows.data(), static_cast<std::size_t>(count), layout_.window_length};
  }

  // Runs the branches that have no table on the worker's windows, and then the coordinator.
  void finish(Worker& mine, Matrix logits, std::span<float> host_scores) {
    for (int b = 0; b < logits.rows; ++b) {
      if ((looked_up_ >> b & 1) == 0)
        mine.branches->logits(b, windows_of(mine, logits.columns), {&logits.at(b, 0), logits.columns, 1, 1});
    }
    backend_.coordinate(coordinator_, logits, mine.scores.data());
    mine.scores.download(host_scores);
  }

  // Leaves in the worker's kept arrays the sites that the tables alone cannot rule out, and returns their
  // number.
  int shortlist(const PackedStretch& stretch, std::size_t first_word, int words, float threshold,
                Worker& mine) {
    TableOps& ops = backend_.table_ops();
    const int count = ops.list_sites(stretch, first_word, words, mine.offsets.data());
    if (count == 0) return 0;
    ops.cut_windows(stretch, mine.offsets.data(), count, mine.windows.data());
    const Matrix logits = mine.logits.top(coordinator_.branches).column_range(0, count);
    paths_.tables->look_up(windows_of(mine, count), logits);
    return ops.keep_reachable({coordinator_, looked_up_, threshold}, {mine.offsets.data(), logits},
                              {mine.kept_offsets.data(), mine.kept_logits.top(logits.rows)});
  }

  // Copies a stretch to the device.
  PackedStretch place(const PackedStretch& host) {
    const std::size_t words = host.word_count;
    if (!stretch_ || stretch_->size() < 2 * words)
      stretch_ = std::make_unique<DeviceArray<BasePlanes>>(backend_, 2 * words);
    auto* sites = reinterpret_cast<std::uint64_t*>(stretch_->data() + words);
    stretch_->upload({host.bases, words});
    backend_.upload(sites, host.plus_sites, words * sizeof(*sites));
    backend_.upload(sites + words, host.minus_sites, words * sizeof(*sites));
    return {stretch_->data(), sites, sites + words, words, host.window_length};
  }

  void download_transposed(Matrix matrix, std::span<float> host) {
    std::vector<float> row(matrix.columns);
    for (int r = 0; r < matrix.rows; ++r) {
      backend_.download(row.data(), &matrix.at(r, 0), row.size() * sizeof(float));
      for (std::size_t c = 0; c < row.size(); ++c) host[c * matrix.rows + r] = row[c];
    }
  }

  Backend& backend_;
  Paths paths_;
  const CnnLayout& layout_;
  std::vector<std::string> names_;
  Coordinator coordinator_;
  DeviceArray<float> parameters_;
  std::uint32_t looked_up_;
  int chunk_;     // Windows in one task.
  int capacity_;  // Bases in one task of a scan, which needs many to fill a batch with what is left of them.
  Workers<Worker> workers_{backend_, [this] { return make_worker(); }};
  std::unique_ptr<DeviceArray<BasePlanes>> stretch_;
};

std::unique_ptr<BranchTables> build_tables(const FoldedCnn& cnn, const Compute& compute) {
  // For building the tables and for the passes that follow.
  const std::size_t working_room = std::size_t{compute.backend.traits().is_gpu ? 512U : 96U} << 20;
  const std::size_t free = compute.backend.free_bytes();
  auto tables = std::make_unique<BranchTables>(compute.backend, cnn.layout, cnn.parameters,
                                               free - std::min(free, working_room));
  if (tables->short_of_memory())
    compute.progress.warn("too little memory is free for all the k-mer tables, so scoring will be slower");
  return tables;
}

}  // namespace

std::unique_ptr<Predictor> make_fused_predictor(const CnnModel& model, Backend& backend,
                                                std::unique_ptr<BranchScorer> fused) {
  return std::make_unique<CnnPredictor>(model, backend,
                                        Paths{.folded = FoldedCnn(model), .fused = std::move(fused)});
}

std::unique_ptr<Predictor> make_cnn_predictor(const CnnModel& model, const Compute& compute,
                                              std::size_t job_windows) {
  Paths paths{.folded = FoldedCnn(model), .layer_type = scoring_type(compute)};
  if (compute.precision == Precision::kMixed && compute.scorer != Scorer::kLayers) {
    paths.fused = compute.backend.fused_branches(model.layout(), model.weights().values);
  }
  if (compute.scorer == Scorer::kFused && !paths.fused) {
    throw UsageError(
        "--scorer fused needs a GPU of compute capability 8.0 or later, mixed precision and the published "
        "network's shape");
  }
  if (paths.fused && !fused_scoring_is_sound(model.design(), compute)) paths.fused.reset();

  const bool has_tables = BranchTables::exist_for(model.layout());
  if (compute.scorer == Scorer::kTables && !has_tables) {
    throw UsageError("--scorer tables needs windows of at most 63 bases, and a branch other than density");
  }
  const bool repaid =
      compute.scorer == Scorer::kAuto && job_windows >= worth_tables(compute.backend, paths.fused != nullptr);
  if (has_tables && (repaid || compute.scorer == Scorer::kTables))
    paths.tables = build_tables(paths.folded, compute);
  return std::make_unique<CnnPredictor>(model, compute.backend, std::move(paths));
}

}  // namespace sixma
