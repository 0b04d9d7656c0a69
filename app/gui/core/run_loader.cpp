#include "app/gui/core/run_loader.hpp"

#include <QThreadPool>
#include <utility>

#include "model/formats/open_run.hpp"
#include "model/formats/run_stream.hpp"
#include "model/formats/scene_output.hpp"

namespace twinrack::gui {

QStringList argument_list(const SceneOptions& options) {
  QStringList arguments;
  for (const std::string& argument : arguments_of(options)) arguments << QString::fromStdString(argument);
  return arguments;
}

RunLoader::RunLoader(const QString& program, const SceneOptions& options, SharedRun earlier, QObject* parent)
    : QObject(parent), earlier_(std::move(earlier)) {
  const QStringList arguments = argument_list(options);
  if (!options.scene.empty() && arguments.size() == 1 && is_run_folder(options.scene)) {
    index_in_background([folder = options.scene] { return open_run(folder); });
    return;
  }
  worker_ = new ToolRun(program, QStringList{"worker"} + arguments, this);
  connect(worker_, &ToolRun::progressed, this, &RunLoader::progressed);
  connect(worker_, &ToolRun::failed, this, &RunLoader::failed);
  connect(worker_, &ToolRun::finished, this, [this](const QByteArrayList& output) {
    index_in_background([pieces = std::make_shared<QByteArrayList>(output)] {
      const QByteArray stream = std::exchange(*pieces, {}).join();
      return read_run_stream({stream.data(), static_cast<std::size_t>(stream.size())}, {Symbol("the worker's output")});
    });
  });
}

void RunLoader::abandon() {
  disconnect(this, nullptr, nullptr, nullptr);
  deleteLater();
}

void RunLoader::index_in_background(const std::function<Run()>& read) {
  // Giving back the memory of a large run takes several frames.
  const auto delete_in_background = [](const RunData* run) {
    QThreadPool::globalInstance()->start([run] { delete run; });
  };
  in_background(
      this, [=, earlier = earlier_] { return SharedRun(new RunData(read(), earlier.get()), delete_in_background); },
      [this](const Outcome<SharedRun>& outcome) {
        if (outcome.value) {
          Q_EMIT loaded(*outcome.value);
        } else {
          Q_EMIT failed(outcome.failure);
        }
      });
}

}  // namespace twinrack::gui
