#include <QCheckBox>
#include <QLineEdit>
#include <cmath>

#include <fmt/core.h>

#include "app/gui/acting/dialogs.hpp"
#include "app/gui/acting/form_dialog.hpp"
#include "app/gui/core/canvas.hpp"
#include "model/commands/admin_command.hpp"

namespace twinrack::gui {

void show_reserve_dialog(QWidget* parent, ViewState& state,
                         const std::function<void(const QString& name, const std::string& command)>& reserve) {
  auto* const dialog = new FormDialog(parent, state, "Reserve nodes", "Reserve");
  const SharedRun shown = state.run();
  const Run& run = shown->run();
  const std::optional<NodeId> selected = state.selected_node();
  QLineEdit* const name =
      dialog->add_text("reservation", "Name", QString("reservation%1").arg(run.history.reservations.size() + 1));
  QLineEdit* const nodes =
      dialog->add_text("nodes", "Nodes", selected ? to_qt(run.cluster.nodes[*selected].name) : "ALL", "ALL, or n[1-4]");
  QLineEdit* const delay = dialog->add_text("delay", "Starts in", "2h");
  QLineEdit* const length = dialog->add_text("length", "Lasts", "4h");
  QLineEdit* const users = dialog->add_text("users", "For the users", "root");
  QCheckBox* const maintenance = dialog->add_switch("maintenance", "It is for maintenance");
  QCheckBox* const ignore_jobs = dialog->add_switch("ignore-jobs", "Even if running jobs reach into it");
  ignore_jobs->setChecked(true);

  const auto command = [=, now = Seconds{std::max(0.0, std::ceil(state.now().value))}] {
    const auto word = [](const QLineEdit* field) { return shell_word(field->text().remove(' ').toStdString()); };
    QStringList flags;
    if (maintenance->isChecked()) flags << "MAINT";
    if (ignore_jobs->isChecked()) flags << "IGNORE_JOBS";
    const Run& played = shown->run();
    std::string text =
        fmt::format("scontrol create reservation ReservationName={} Nodes={} StartTime={} Duration={:.0f} Users={}{}{}",
                    word(name), word(nodes), played.calendar.format(now + FormDialog::duration_in(*delay)),
                    std::ceil(FormDialog::duration_in(*length) / minute), word(users),
                    flags.empty() ? "" : " Flags=", flags.join(',').toStdString());
    admin_command(split_words(text), {played.cluster, played.calendar, now, Symbol("root")});
    return text;
  };
  QObject::connect(dialog, &QDialog::accepted, parent, [=] { reserve(name->text(), command()); });
  dialog->show_with(command);
}

}  // namespace twinrack::gui
