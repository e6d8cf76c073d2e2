#pragma once

#include <string_view>

namespace sixma {

// Where long work reports. Any thread may call it. This base says nothing.
class Progress {
 public:
  virtual ~Progress() = default;
  // A line of its own, which --quiet hides.
  virtual void note(std::string_view /*line*/) {}
  // A line that is always shown.
  virtual void warn(std::string_view /*line*/) {}
  // Another `share` of the job is done; a job's shares add up to 1.
  virtual void advance(double /*share*/, std::string_view /*status*/) {}
};

// A job that is one part of a larger one, such as a fold.
class PartProgress final : public Progress {
 public:
  PartProgress(Progress& whole, double share) : whole_(whole), share_(share) {}
  void note(std::string_view line) override { whole_.note(line); }
  void warn(std::string_view line) override { whole_.warn(line); }
  void advance(double share, std::string_view status) override { whole_.advance(share * share_, status); }

 private:
  Progress& whole_;
  double share_;
};

}  // namespace sixma
