#pragma once

#include <filesystem>
#include <optional>

#include "model/formats/field.hpp"
#include "model/study/planner/price_list.hpp"

namespace twinrack::study {

/// A price list written in place, or the name of a file in `folder` that holds one.
PriceList read_prices(const Field& prices, const std::filesystem::path& folder);

std::optional<double> read_money(const Field& amount);

}  // namespace twinrack::study
