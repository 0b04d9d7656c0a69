#pragma once

#include <string>
#include <string_view>

#include "model/cluster/accounting.hpp"
#include "model/formats/platform/reading.hpp"

/// The settings of a QOS or an association, under any of the names that sacctmgr takes or prints.
namespace twinrack {

/// The same for all spellings of a key: "MaxSubmitJobsPerUser" and "MaxSubmitPU".
std::string accounting_key(std::string_view key);
bool is_qos_key(std::string_view key);
bool is_association_key(std::string_view key);

/// `settings` is a map from sacctmgr's keys.
Qos read_qos(std::string_view name, const Field& settings, Reading& reading);
/// Changes only what `settings` names, so that the rest stays as inherited.
void read_association(const Field& settings, Association& association, Reading& reading);

}  // namespace twinrack
