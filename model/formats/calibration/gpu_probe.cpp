#include "model/formats/calibration/gpu_probe.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace twinrack {

GpuProbe read_gpu_probe(const TextFile& file) {
  const auto fault = [&file](std::string_view cause) {
    return InputError(file.at(), fmt::format("{}; give what lib/twinrack/gpu-probe printed", cause));
  };
  const std::size_t start = std::min(file.text.find('{'), file.text.size());
  const auto json = nlohmann::json::parse(file.text.substr(start, file.text.rfind('}') + 1 - start), nullptr, false);
  if (!json.is_object()) throw fault("this is not one JSON object");
  const auto number = [&](const char* key, double most) {
    const auto found = json.find(key);
    const double value = found != json.end() && found->is_number() ? found->get<double>() : 0;
    if (value < 1 || value > most) throw fault(fmt::format("'{}' should be a number from 1 to {:g}", key, most));
    return value;
  };
  const auto name = json.find("name");
  if (name == json.end() || !name->is_string()) throw fault("'name' should be the GPU's name");
  constexpr double fastest = 1e18;
  return {.name = name->get<std::string>(),
          .count = static_cast<int>(number("count", max_gpus_per_node)),
          .triad = {number("triad_bytes_per_s", fastest)},
          .copy = {number("copy_bytes_per_s", fastest)},
          .dgemm = {number("dgemm_flops_per_s", fastest)}};
}

}  // namespace twinrack
