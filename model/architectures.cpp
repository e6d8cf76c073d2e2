#include "model/learner.hpp"
