#include "model/workload/resource_request.hpp"

#include <boost/container_hash/hash.hpp>

namespace twinrack {

std::size_t ResourceRequest::Hash::operator()(const ResourceRequest& request) const {
  // Only the fields that commonly tell requests apart.
  std::size_t seed = request.constraint.hash() ^ request.required_nodes.hash() ^ request.excluded_nodes.hash();
  for (const std::int64_t field :
       {request.memory.value, std::int64_t{request.tasks}, std::int64_t{request.cpus_per_task},
        std::int64_t{request.min_nodes}, std::int64_t{request.gpus + request.gpus_per_node}}) {
    boost::hash_combine(seed, field);
  }
  return seed;
}

}  // namespace twinrack
