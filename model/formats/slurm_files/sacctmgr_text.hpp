#pragma once

#include <cstdint>
#include <functional>

#include "model/formats/document.hpp"
#include "model/formats/text_file.hpp"

namespace twinrack {

enum class SacctmgrRecord : std::uint8_t { Cluster, Parent, Account, User, Qos, AssociationRow };

/// Calls `visit(kind, record)` for each line of a dump and each row of a table; a file may hold several of each. The
/// record maps sacctmgr's keys to values, and its `key` is its name: for a row of associations, the account as
/// indented.
void for_each_sacctmgr_record(const TextFile& file, const std::function<void(SacctmgrRecord, const Document&)>& visit);

}  // namespace twinrack
