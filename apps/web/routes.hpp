#pragma once

#include <span>

#include "apps/web/limits.hpp"
#include "apps/web/served_model.hpp"

namespace httplib {
class Server;
}

namespace sixma {

// The page and the API. With `loopback_only`, a request must name this machine as its Host, so that no other
// site can reach the server by pointing a name of its own at 127.0.0.1.
void add_routes(httplib::Server& server, std::span<ServedModel> models, Load& load, bool loopback_only);

}  // namespace sixma
