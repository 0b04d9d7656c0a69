#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "app/gui/core/owners.hpp"
#include "model/analysis/allocation.hpp"
#include "model/analysis/summary.hpp"
#include "model/diagnosis/diagnosis.hpp"

namespace twinrack::gui {

/// A run, with what every view needs of it worked out. It never changes, so any thread may read it.
struct RunData {
  /// Takes most of a second for a million jobs: not for the interface thread. Colours follow those of `earlier`.
  explicit RunData(Run played, const RunData* earlier = nullptr);
  RunData(const RunData&) = delete;
  RunData& operator=(const RunData&) = delete;

  const Run& run() const { return playback.run(); }
  const Owners& owners(ColourBy by) const { return colourings.at(static_cast<std::size_t>(by)); }
  /// By account, unless all jobs have the same one.
  ColourBy natural_colouring() const {
    return owners(ColourBy::Account).labels().size() > 1 ? ColourBy::Account : ColourBy::User;
  }
  /// Worked out for the first who asks, which can take a second: not for the interface thread.
  const Diagnosis& diagnosis() const;

  Playback playback;
  AllocationCurves allocation;
  ActualUse use;
  Summary summary;
  std::array<Owners, colour_by_names.size()> colourings;
  std::vector<std::string> notes;  ///< What the picture leaves out: rejected jobs, refused commands, the run's notes.
  Seconds natural_pace;            ///< For a second of play: single jobs can be followed, and a short run is no blink.
  bool has_backfill = false;

private:
  mutable std::once_flag diagnosed_;
  mutable Diagnosis diagnosis_;
};

using SharedRun = std::shared_ptr<const RunData>;

}  // namespace twinrack::gui
