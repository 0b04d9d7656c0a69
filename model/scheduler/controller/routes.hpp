#pragma once

#include <unordered_map>
#include <vector>

#include "model/scheduler/controller/entry.hpp"
#include "model/scheduler/placement/selector.hpp"

namespace twinrack {

/// A request with its list of partitions: one shape for each.
struct Route {
  int request = 0;  ///< An index into History::requests.
  std::vector<Shape> shapes;
  Symbol refusal;  ///< If a partition does not exist.
};

/// Most jobs repeat an earlier job's request and owner, so each is worked out once and kept for the whole run.
class Routes {
public:
  Routes(Selector& selector, const Directory& directory, History& history);

  const Route& route(const ResourceRequest& request, Symbol partitions, bool ignore_max_nodes);
  const Owner& owner(const Job& job, Symbol qos, int partition);
  int shape_count() const { return shape_count_; }

private:
  struct RouteKey {
    ResourceRequest request;
    Symbol partitions;
    bool ignore_max_nodes = false;
    bool operator==(const RouteKey&) const = default;
  };
  struct OwnerKey {
    Symbol user, account, qos;
    int partition = 0;
    bool is_logged = false;
    bool operator==(const OwnerKey&) const = default;
  };
  struct Hash {
    std::size_t operator()(const RouteKey& key) const {
      return ResourceRequest::Hash{}(key.request) ^ key.partitions.hash();
    }
    std::size_t operator()(const OwnerKey& key) const {
      return (key.user.hash() * 31 + key.account.hash()) * 31 + key.qos.hash() + key.partition;
    }
  };

  /// In the partitions that `partition` sends the job on to, or else in itself.
  std::vector<Shape> shapes_in(int partition, const RouteKey& key);
  Route make_route(const RouteKey& key);

  Selector& selector_;
  const Directory& directory_;
  History& history_;
  Limits limits_;
  int shape_count_ = 0;
  std::unordered_map<RouteKey, Route, Hash> routes_;
  std::unordered_map<OwnerKey, Owner, Hash> owners_;
};

}  // namespace twinrack
