#pragma once

#include "model/study/planner/trials.hpp"

namespace twinrack::study {

/// Tries every option if the tries allow it. Otherwise it buys what helps most for its cost until the targets are met,
/// then takes away and swaps items for as long as that is cheaper. True if nothing untried could be cheaper.
bool search(Trials& trials, Shop& shop);

}  // namespace twinrack::study
