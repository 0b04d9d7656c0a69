#pragma once

#include <functional>

#include "app/gui/core/view_state.hpp"
#include "model/formats/document.hpp"

/// Both return at once, and pause the clock while they are open.
namespace twinrack::gui {

/// `submit` gets an entry for a scene's `jobs`, without its time or id.
void show_submit_dialog(QWidget* parent, ViewState& state, const QString& script,
                        const std::function<void(Document)>& submit);

void show_reserve_dialog(QWidget* parent, ViewState& state,
                         const std::function<void(const QString& name, const std::string& command)>& reserve);

}  // namespace twinrack::gui
