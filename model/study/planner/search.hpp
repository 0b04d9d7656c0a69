#pragma once

#include "model/study/planner/trials.hpp"

namespace twinrack::study {

/// Tries every option if the tries allow it. Otherwise it buys what helps most for its cost until the targets are met,
/// takes away and swaps items for as long as that is cheaper, and then tries the cheaper options that have a chance.
/// True if no cheaper option is left untried.
bool search(Trials& trials, Shop& shop);

}  // namespace twinrack::study
