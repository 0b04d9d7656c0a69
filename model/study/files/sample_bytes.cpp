#include "model/study/files/sample_bytes.hpp"

#include "model/study/files/json_codec.hpp"

namespace twinrack::study {

static void fields(auto visit, Shift& value) {
  visit("jobs", value.jobs);
  visit("before", value.before);
  visit("after", value.after);
  visit("dropped", value.dropped);
}

static void fields(auto visit, GroupShift& value) {
  visit("by", value.by);
  visit("rank", value.rank);
  visit("name", value.name);
  visit("shift", value.shift);
}

static void fields(auto visit, Change& value) {
  visit("same_jobs", value.same_jobs);
  visit("all", value.all);
  visit("p95_before", value.p95_before);
  visit("p95_after", value.p95_after);
  visit("turnaround_before", value.turnaround_before);
  visit("turnaround_after", value.turnaround_after);
  visit("gained", value.gained);
  visit("lost", value.lost);
  visit("missing", value.missing);
  visit("held_back", value.held_back);
  visit("admitted", value.admitted);
  visit("cut_short", value.cut_short);
  visit("spared", value.spared);
  visit("work_dropped", value.work_dropped);
  visit("work_cut", value.work_cut);
  visit("starved", value.starved);
  visit("relieved", value.relieved);
  visit("groups", value.groups);
}

static void fields(auto visit, Sample& value) {
  visit("jobs", value.jobs);
  visit("not_run", value.not_run);
  visit("refused", value.refused);
  visit("mean_wait", value.mean_wait);
  visit("p95_wait", value.p95_wait);
  visit("mean_turnaround", value.mean_turnaround);
  visit("cpu_utilisation", value.cpu_utilisation);
  visit("gpu_utilisation", value.gpu_utilisation);
  visit("watts", value.watts);
  visit("wait_stretches", value.wait_stretches);
  visit("targets", value.targets);
  visit("change", value.change);
  visit("change_stretches", value.change_stretches);
  visit("demand", value.demand);
  visit("notes", value.notes);
  visit("bottleneck", value.bottleneck);
  visit("trust", value.trust);
  visit("validation", value.validation);
}

std::string pack(const Sample& sample) {
  std::string bytes;
  Json::to_msgpack(encode(sample), bytes);
  return bytes;
}

Sample unpack_sample(std::string_view bytes) {
  Sample sample;
  decode(Json::from_msgpack(bytes), sample);
  return sample;
}

}  // namespace twinrack::study
