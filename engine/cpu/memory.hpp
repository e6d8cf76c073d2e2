#pragma once

#include <cstddef>
#include <filesystem>
#include <iosfwd>

#include "engine/backend.hpp"

namespace sixma::cpu {

// Zeroed and aligned for any vector.
DeviceMemory allocate(std::size_t bytes);

// The machine's memory, or a scheduler's or container's limit, less what this process holds.
std::size_t free_bytes();

// The tightest limit of the control groups in a /proc/PID/cgroup, and of those above them.
std::size_t cgroup_limit(std::istream& memberships, const std::filesystem::path& mounts);

}  // namespace sixma::cpu
