#pragma once

#include "engine/table_ops.hpp"

namespace sixma::cpu {

TableOps& table_ops();

}  // namespace sixma::cpu
