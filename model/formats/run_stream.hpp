#pragma once

#include <functional>
#include <string_view>

#include "model/base/input_error.hpp"
#include "model/run/run.hpp"

/// A run as a stream of records: what a worker sends down its pipe, and what a run folder stores.
namespace twinrack {

/// The format of the stream and of the run folder around it.
inline constexpr int run_format = 1;

/// Hands the stream to `sink` a piece at a time.
void write_run_stream(const Run& run, const std::function<void(std::string_view)>& sink);

/// Throws InputError if the stream is damaged, cut short, or of a later format.
Run read_run_stream(std::string_view stream, Location where);

}  // namespace twinrack
