#pragma once

#include <string>
#include <vector>

#include "model/formats/document.hpp"

namespace twinrack {

/// Gives the `groups` named `count` nodes between them, by adding to the last or by dropping nodes from the end.
/// Dropped nodes leave every list. New ones join the partitions and the switch of the last node that had any.
void resize_groups(Document& platform, const std::vector<std::string>& groups, int count, Location where);

}  // namespace twinrack
