// What the server takes on, and how it says no.
#pragma once

#include <cstddef>
#include <mutex>
#include <stdexcept>
#include <string>

namespace sixma {

// An error with the HTTP status to answer with.
struct Refusal : std::runtime_error {
  Refusal(int http_status, const std::string& message) : std::runtime_error(message), status(http_status) {}
  int status;
};

struct Limits {
  // All requests in progress may together hold this many times what one may.
  static constexpr std::size_t kLargestAtOnce = 8;

  int megabytes = 32;
  int windows = 500'000;
  int requests = 64;

  std::size_t bytes() const { return static_cast<std::size_t>(megabytes) * 1'000'000; }
};

// What the requests in progress hold.
struct Load {
  const Limits limits;
  std::mutex mutex{};
  int requests = 0;
  std::size_t bytes = 0;
  std::size_t windows = 0;
};

// One request's part of the load. It throws Refusal: 413 past a request's own limits, and 503 past the
// server's.
class Admission {
 public:
  explicit Admission(Load& load);
  Admission(const Admission&) = delete;
  Admission& operator=(const Admission&) = delete;
  ~Admission();

  // Each takes the most that the request has needed so far.
  void hold_bytes(std::size_t bytes);
  void hold_windows(std::size_t windows);

 private:
  void hold(std::size_t wanted, std::size_t limit, std::size_t& own, std::size_t& all);

  Load& load_;
  std::size_t bytes_ = 0;
  std::size_t windows_ = 0;
};

}  // namespace sixma
