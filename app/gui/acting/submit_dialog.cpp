#include <QBoxLayout>
#include <QComboBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "app/gui/acting/dialogs.hpp"
#include "app/gui/acting/form_dialog.hpp"
#include "app/gui/core/background.hpp"
#include "app/gui/core/canvas.hpp"
#include "app/gui/core/widgets.hpp"
#include "model/commands/command_line.hpp"
#include "model/formats/scene_output.hpp"
#include "model/work/kernels.hpp"

namespace twinrack::gui {
namespace {

QStringList some_users(const History& history) {
  constexpr std::size_t most = 200, looked_at = 20'000;
  std::set<QString> users;
  for (const Attempt& job : std::span(history.attempts).first(std::min(looked_at, history.attempts.size()))) {
    if (users.size() < most && !job.user.empty()) users.insert(to_qt(job.user.str()));
  }
  return users.empty() ? QStringList{"user"} : QStringList(users.begin(), users.end());
}

class SubmitForm {
public:
  SubmitForm(FormDialog& dialog, const Run& run, const QString& script) {
    QStringList partitions{"The default"};
    for (const Partition& partition : run.cluster.partitions) partitions << to_qt(partition.name.str());
    QStringList programs{"Just takes its time", "Computes on one thread", "Shares that time among its cores"};
    for (const KernelInfo& kernel : kernels()) programs << to_qt(fmt::format("Runs {} on real cores", kernel.name));

    script_ = dialog.add_text("script", "Script", script, "None. It is read, and never run.");
    auto* const browse = new QHBoxLayout;
    browse->addWidget(new_push_button("browse", "Choose a script…", &dialog, [&dialog, field = script_] {
      choose_file(&dialog, FileChoice::Open, "Choose a batch script", {},
                  [field](const QString& file) { field->setText(file); });
    }));
    browse->addStretch();
    dialog.add_row({}, browse);
    name_ = dialog.add_text("job-name", "Name", {}, "That of the script, or my-job");
    user_ = dialog.add_choice("user", "User", some_users(run.history), true);
    partition_ = dialog.add_choice("partition", "Partition", partitions);
    program_ = dialog.add_choice("program", "The program", programs);
    runtime_ = dialog.add_text("runtime", "Its time", "30min");
    dialog.next_column();
    nodes_ = dialog.add_number("nodes", "Nodes", 0, "any");
    tasks_ = dialog.add_number("tasks", "Tasks", 0, "default");
    cpus_ = dialog.add_number("cpus", "CPUs per task", 0, "default");
    memory_ = dialog.add_number("memory", "Memory per node", 0, "default", " GB");
    gpus_ = dialog.add_number("gpus", "GPUs per node", 0, "none");
    limit_ = dialog.add_text("limit", "Time limit", script.isEmpty() ? "1h" : "", "default");
    more_ = dialog.add_text("more", "More options", {}, "--exclusive --array=1-8");
    // The script's own limit must not be overruled by one that nobody typed.
    QObject::connect(script_, &QLineEdit::textChanged, limit_, [limit = limit_] {
      if (!limit->isModified()) limit->clear();
    });
    QObject::connect(program_, &QComboBox::currentIndexChanged, runtime_,
                     [field = runtime_](int index) { field->setEnabled(index < FirstKernel); });
  }

  std::string options() const {
    std::vector<std::string> words;
    if (partition_->currentIndex() > 0) words.push_back("-p " + shell_word(partition_->currentText().toStdString()));
    for (const auto& [field, option, unit] : {std::tuple(nodes_, "-N ", ""),
                                              {tasks_, "-n ", ""},
                                              {cpus_, "-c ", ""},
                                              {memory_, "--mem=", "G"},
                                              {gpus_, "--gres=gpu:", ""}}) {
      if (field->value() > 0) words.push_back(fmt::format("{}{}{}", option, field->value(), unit));
    }
    if (!limit_->text().trimmed().isEmpty())
      words.push_back(fmt::format("-t {:.0f}", std::ceil(FormDialog::duration_in(*limit_) / minute)));
    if (!more_->text().trimmed().isEmpty()) words.push_back(more_->text().trimmed().toStdString());
    return fmt::to_string(fmt::join(words, " "));
  }

  /// Throws InputError.
  Document entry() const {
    Document job = Document::map();
    const QFileInfo script(script_->text().trimmed());
    const bool has_script = !script.filePath().isEmpty();
    if (has_script && !script.isFile()) throw InputError({}, "Script: there is no such file");
    const auto add = [&](const char* key, const QString& text) {
      if (!text.isEmpty()) job.add(key, Document::of(text.toStdString()));
    };
    add("name", name_->text().isEmpty() && !has_script ? "my-job" : name_->text());
    add("user", user_->currentText().trimmed());
    add("sbatch", to_qt(options()));
    if (has_script) add("script", script.absoluteFilePath());
    add_program(job);
    return job;
  }

  std::string command() const {
    const Document job = entry();
    const Document* const script = job.find("script");
    return fmt::format(
        "sbatch {} {}", options(),
        script != nullptr ? shell_word(QFileInfo(to_qt(script->scalar)).fileName().toStdString()) : "job.sh");
  }

private:
  enum Program { FixedTime, OneThread, AllCores, FirstKernel };

  void add_program(Document& job) const {
    const int program = program_->currentIndex();
    if (program >= FirstKernel) {
      Document& kernel = job.section("kernel");
      kernel.add("name", Document::of(kernels()[program - FirstKernel].name));
      kernel.add("real", Document::of("yes"));
      return;
    }
    const Document time = Document::of(scene_time(FormDialog::duration_in(*runtime_)));
    if (program == FixedTime) {
      job.add("runs", time);
      return;
    }
    job.section("work").add("cpu", time);
    if (program == OneThread) job.section("work").add("threads", Document::of("1"));
  }

  QLineEdit *script_, *name_, *runtime_, *limit_, *more_;
  QComboBox *user_, *partition_, *program_;
  QSpinBox *nodes_, *tasks_, *cpus_, *memory_, *gpus_;
};

}  // namespace

void show_submit_dialog(QWidget* parent, ViewState& state, const QString& script,
                        const std::function<void(Document)>& submit) {
  auto* const dialog = new FormDialog(parent, state, "Submit a job", "Submit");
  const SubmitForm form(*dialog, state.run()->run(), script);
  QObject::connect(dialog, &QDialog::accepted, parent, [form, submit, parent] {
    if (const auto failure = failure_of([&] { submit(form.entry()); })) tell(parent, "Not submitted", failure->message);
  });
  dialog->show_with([form] { return form.command(); });
}

}  // namespace twinrack::gui
