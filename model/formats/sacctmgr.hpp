#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/cluster/accounting.hpp"
#include "model/formats/text_file.hpp"

namespace twinrack {

/// Whether the text is from `sacctmgr dump`, `sacctmgr show qos -P` or `sacctmgr show assoc -P`.
bool is_sacctmgr_output(std::string_view text);

/// Adds the file's associations and QOS. A QOS of the same name is replaced.
void read_sacctmgr(const TextFile& file, Accounting& accounting, std::vector<std::string>& notes);

}  // namespace twinrack
