#include "app/gui/studies/study_job.hpp"

#include <QDir>
#include <QStandardPaths>
#include <QTemporaryDir>

#include "model/formats/bundled.hpp"
#include "model/formats/scene_output.hpp"
#include "model/study/files/result_json.hpp"
#include "model/study/files/study_folder.hpp"
#include "model/study/files/study_reader.hpp"
#include "model/study/planner/headroom.hpp"

namespace twinrack::gui {
namespace {

namespace fs = std::filesystem;

Findings findings_of(study::Result result) {
  const auto shared = std::make_shared<const study::Result>(std::move(result));
  const auto arrange = [shared](const report::Options& options) {
    return std::visit([&](const auto& own) { return report::report_of(own, options); }, *shared);
  };
  return {arrange, arrange({})};
}

Findings findings_of(const study::Study& asked, const study::Result& result) {
  Findings findings = findings_of(result);
  findings.scene = asked.scene;
  const auto offer = [&](const study::Variant& variant) {
    if (variant.failure.empty() && !variant.settings.empty())
      findings.variants.push_back({.label = variant.name, .settings = variant.settings});
  };
  if (const auto* const sweep = std::get_if<study::Sweep>(&result)) {
    for (const study::Sweep::Row& row : sweep->rows) offer(row.variant);
  } else if (const auto* const plan = std::get_if<study::Plan>(&result)) {
    findings.scene = study::grown(asked, plan->growth);
    if (plan->choice) offer(plan->options[*plan->choice].variant);
    for (std::size_t i = 0; i < plan->options.size(); ++i) {
      if (plan->options[i].on_frontier && i != plan->choice) offer(plan->options[i].variant);
    }
  }
  return findings;
}

/// The same for one study file each time, so that it resumes, and out of the user's way.
fs::path folder_for(const std::string& study) {
  const fs::path file = absolute(find_file_or_bundled(Bundled::Study, study));
  const fs::path cache = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation).toStdString();
  return cache / "twinrack/studies" / (file.stem().string() + '-' + study::digest(file.string()));
}

}  // namespace

void StudyJob::run_study(const std::string& name, int replicas) {
  run(
      [name] {
        const study::Study asked = study::read_study({.scene = name});
        const fs::path folder = folder_for(name);
        return Command{{asked.axes.empty() ? "plan" : "sweep", QString::fromStdString(name), "--out",
                        QString::fromStdString(folder)},
                       [asked, folder] { return findings_of(asked, study::read_result(folder)); }};
      },
      replicas);
}

void StudyJob::compare(const SceneOptions& first, const SceneOptions& second, const std::string& change, int replicas) {
  run(
      [first, second, change] {
        const auto scratch = std::make_shared<QTemporaryDir>();
        if (!scratch->isValid())
          throw std::runtime_error("cannot make a temporary folder: " + scratch->errorString().toStdString());
        const QStringList arguments{"compare", scratch->filePath("baseline.yaml"), scratch->filePath("what-if.yaml"),
                                    "--out", scratch->filePath("result")};
        save_scene(first, arguments[1].toStdString());
        save_scene(second, arguments[2].toStdString());
        return Command{arguments, [scratch, change] {
                         auto comparison =
                             std::get<study::Comparison>(study::read_result(scratch->filePath("result").toStdString()));
                         comparison.heading.title = "What if: " + change;
                         comparison.first.name = "the baseline";
                         comparison.second.name = change;
                         return findings_of(std::move(comparison));
                       }};
      },
      replicas);
}

void StudyJob::open_result(const std::string& folder) {
  find([folder] { return findings_of(study::read_result(folder)); });
}

void StudyJob::diagnose(SharedRun run) {
  find([run = std::move(run)] {
    const auto arrange = [run](const report::Options& options) {
      return report::report_of(run->run(), run->summary, run->diagnosis(), options);
    };
    return Findings{arrange, arrange({})};
  });
}

void StudyJob::run(const std::function<Command()>& prepare, int replicas) {
  in_background(this, prepare, [this, replicas](Outcome<Command> command) {
    if (!command.value) return Q_EMIT failed(command.failure);
    QStringList& arguments = command.value->arguments << "--progress";
    if (replicas > 0) arguments << "--replicas" << QString::number(replicas);
    tool_ = new ToolRun(program_, arguments, this);
    connect(tool_, &ToolRun::said, this, &StudyJob::read_progress);
    connect(tool_, &ToolRun::failed, this, &StudyJob::failed);
    connect(tool_, &ToolRun::finished, this, [this, read = command.value->read] { find(read); });
  });
}

void StudyJob::read_progress(const QString& line) {
  const QStringList words = line.split(' ');
  if (words.size() > 4 && words[0] == "progress")
    Q_EMIT progressed(words[1].toInt(), words[2].toInt(), words[3].toInt(), words.mid(4).join(' '));
}

void StudyJob::find(const std::function<Findings()>& work) {
  in_background(this, work, [this](const Outcome<Findings>& outcome) {
    outcome.value ? Q_EMIT found(*outcome.value) : Q_EMIT failed(outcome.failure);
  });
}

}  // namespace twinrack::gui
