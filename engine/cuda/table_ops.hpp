#pragma once

#include <memory>

#include "engine/cuda/device.hpp"

namespace sixma::gpu {

std::unique_ptr<TableOps> make_table_ops(Device& device);

}  // namespace sixma::gpu
