#include "engine/cpu/memory.hpp"

#include <doctest/doctest.h>

#include <sstream>

#include "tests/support/temp_dir.hpp"

namespace sixma {
namespace {

TEST_CASE("a job's memory is the tightest limit on the way down to its control group") {
  const TempDir mounts;
  for (const char* group : {"slurm/job/step", "memory/slurm/job"})
    std::filesystem::create_directories(mounts.path(group));
  mounts.write("slurm/memory.max", "9000\n");
  mounts.write("slurm/job/memory.max", "2000\n");
  mounts.write("slurm/job/step/memory.max", "max\n");
  mounts.write("memory/memory.limit_in_bytes", "9223372036854771712\n");
  mounts.write("memory/slurm/job/memory.limit_in_bytes", "3000\n");
  const auto limit = [&](const char* memberships) {
    std::istringstream text(memberships);
    return cpu::cgroup_limit(text, mounts.path(""));
  };
  CHECK(limit("0::/slurm/job/step\n") == 2000);
  CHECK(limit("0::/slurm\n") == 9000);
  CHECK(limit("5:cpu,cpuacct:/slurm\n4:memory:/slurm/job\n0::/\n") == 3000);
  CHECK(limit("0::/elsewhere\n") > std::size_t{1} << 60);
}

TEST_CASE("free memory falls by what the process takes") {
  constexpr std::size_t kTaken = 64 << 20;
  const std::size_t before = cpu::free_bytes();
  const DeviceMemory taken = cpu::allocate(kTaken);
  CHECK(cpu::free_bytes() < before - kTaken / 2);
}

}  // namespace
}  // namespace sixma
