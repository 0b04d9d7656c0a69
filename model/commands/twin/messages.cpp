#include "model/commands/twin/messages.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include <sys/socket.h>

#include "model/formats/run_records.hpp"

namespace twinrack {
namespace twin_wire {

using run_records::fields;
using run_records::MaybeConst;

auto fields(MaybeConst<Printed> auto& p) { return std::tie(p.at, p.text, p.is_error, p.file, p.replaces); }
auto fields(MaybeConst<StepRecord> auto& s) {
  return std::tie(s.name, s.nodes, s.when.from, s.when.to, s.tasks, s.tres.cpus, s.tres.memory, s.tres.gpus,
                  s.tres.nodes, s.cpu_time, s.peak_memory, s.state, s.exit_code);
}
auto fields(MaybeConst<PriorityParts> auto& p) {
  return std::tie(p.age, p.association, p.fair_share, p.job_size, p.partition, p.qos, p.tres, p.nice);
}
template <MaybeConst<JobRecord> Record>
auto fields(Record& j) {
  std::conditional_t<std::is_const_v<Record>, const Attempt, Attempt>& attempt = j;
  return std::tie(attempt, j.asked, j.shares, j.nodes, j.dependency, j.time_min, j.nice, j.array_throttle,
                  j.may_requeue, j.is_queued, j.priority, j.parts, j.expected_start, j.expected_nodes, j.elapsed,
                  j.cpu_time, j.peak_memory, j.exit_code, j.typed, j.script, j.comment, j.output_file, j.error_file,
                  j.is_batch, j.printed, j.steps);
}
auto fields(MaybeConst<ShareRecord> auto& s) {
  return std::tie(s.account, s.user, s.parent, s.shares, s.shares_of_parent, s.usage, s.factor);
}
auto fields(MaybeConst<PartitionNow> auto& p) { return std::tie(p.state, p.max_time); }
auto fields(MaybeConst<TwinAnswer> auto& a) {
  auto& s = a.site;
  return std::tie(a.kind, a.error, a.known, a.count, a.jobs, a.places, a.effort, s.now, s.outages, s.reservations,
                  s.partitions, s.shares, s.refused_commands, s.written_home, s.unused_id);
}
auto fields(MaybeConst<SceneOptions> auto& s) {
  return std::tie(s.scene, s.platform, s.workload, s.columns, s.accounts, s.policy, s.seed, s.settings);
}
auto fields(MaybeConst<TwinRequest> auto& r) {
  return std::tie(r.scene, r.until, r.awaited, r.wants_details, r.will_go_back);
}

/// Both ends are the same program, so a number goes as it lies in memory.
template <class Value>
void put(std::string& out, const Value& value) {
  if constexpr (std::is_same_v<Value, Symbol>) {
    put(out, value.str());
  } else if constexpr (std::is_same_v<Value, std::string>) {
    put(out, value.size());
    out += value;
  } else if constexpr (requires { value.size(); }) {
    put(out, value.size());
    for (const auto& item : value) put(out, item);
  } else if constexpr (requires { fields(value); }) {
    std::apply([&](const auto&... field) { (put(out, field), ...); }, fields(value));
  } else {
    static_assert(std::is_trivially_copyable_v<Value>);
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
}

template <class Value>
void get(std::string_view& in, Value& value) {
  [[maybe_unused]] const auto take = [&](std::size_t size) {
    return std::exchange(in, in.substr(size)).substr(0, size);
  };
  [[maybe_unused]] std::size_t size = 0;
  if constexpr (std::is_same_v<Value, Symbol> || std::is_same_v<Value, std::string>) {
    get(in, size);
    value = Value(take(size));
  } else if constexpr (requires { value.size(); }) {
    get(in, size);
    value.resize(size);
    for (auto& item : value) get(in, item);
  } else if constexpr (requires { fields(value); }) {
    std::apply([&](auto&... field) { (get(in, field), ...); }, fields(value));
  } else {
    std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
  }
}

bool transfer(std::size_t size, auto move_some) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t moved = move_some(done);
    if (moved <= 0 && (moved == 0 || errno != EINTR)) return false;
    done += std::max<ssize_t>(moved, 0);
  }
  return true;
}

bool send(int socket, const auto& message) {
  std::string buffer;
  put(buffer, message);
  const auto send_all = [&](const void* bytes, std::size_t size) {
    return transfer(size, [&](std::size_t done) {
      return ::send(socket, static_cast<const char*>(bytes) + done, size - done, MSG_NOSIGNAL);
    });
  };
  const std::size_t size = buffer.size();
  return send_all(&size, sizeof size) && send_all(buffer.data(), size);
}

bool receive(int socket, auto& message) {
  const auto receive_all = [&](void* bytes, std::size_t size) {
    return transfer(size,
                    [&](std::size_t done) { return recv(socket, static_cast<char*>(bytes) + done, size - done, 0); });
  };
  std::size_t size = 0;
  if (!receive_all(&size, sizeof size)) return false;
  std::string bytes(size, '\0');
  if (!receive_all(bytes.data(), size)) return false;
  std::string_view in = bytes;
  get(in, message = {});
  return true;
}

}  // namespace twin_wire

bool send_message(int socket, const TwinRequest& request) { return twin_wire::send(socket, request); }
bool send_message(int socket, const TwinAnswer& answer) { return twin_wire::send(socket, answer); }
bool receive_message(int socket, TwinRequest& request) { return twin_wire::receive(socket, request); }
bool receive_message(int socket, TwinAnswer& answer) { return twin_wire::receive(socket, answer); }

bool only_adds(const SceneOptions& earlier, const SceneOptions& later) {
  if (earlier.settings.size() > later.settings.size()) return false;
  SceneOptions start = later;
  start.settings.resize(earlier.settings.size());
  return twin_wire::fields(earlier) == twin_wire::fields(std::as_const(start)) &&
         std::ranges::all_of(std::span(later.settings).subspan(earlier.settings.size()),
                             [](const std::string& setting) {
                               return setting.starts_with("jobs.+=") || setting.starts_with("events.+=");
                             });
}

}  // namespace twinrack
