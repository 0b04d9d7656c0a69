#include "app/gui/what_if/fields.hpp"
#include "tests/support/playing.hpp"
#include "tests/support/window.hpp"

using namespace twinrack;
using namespace twinrack::gui;

class WhatIfTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;

private Q_SLOTS:
  void every_field_changes_what_it_names_data() {
    QTest::addColumn<QString>("platform");
    QTest::newRow("YAML") << "phoebe";
    QTest::newRow("slurm.conf") << to_qt(
        scratch_
            .write("slurm.conf",
                   "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\n"
                   "NodeName=c1 CPUs=8 RealMemory=16000\nPartitionName=all Nodes=c1 Default=YES\n")
            .string());
  }
  void every_field_changes_what_it_names() {
    QFETCH(QString, platform);
    const SceneOptions scene{.platform = platform.toStdString(), .settings = {"workload={jobs: 5}"}};
    const std::vector<WhatIfField> fields = what_if_fields(test::play(load_scene(scene)), {});
    FormValues originals;
    for (const WhatIfField& field : fields) originals[field.id] = field.original;
    for (const WhatIfField& field : fields) {
      if (field.kind == WhatIfField::Kind::Text || field.section == "New nodes" || field.id == "workload.growth_of.gpu")
        continue;
      FormValues values = originals;
      const std::string& wanted = values[field.id] = field.kind == WhatIfField::Kind::Choice
                                                         ? field.choices.at(field.choices[0] == field.original ? 1 : 0)
                                                         : field.number_text(std::stod(field.original) + field.step);
      SceneOptions changed = scene;
      for (const std::string& setting : field.settings(values)) changed.settings.push_back(setting);
      std::vector<WhatIfField> after;
      QCOMPARE(test::error_of([&] { after = what_if_fields(test::play(load_scene(changed)), {}); }), "no error");
      QCOMPARE(field.id + '=' + std::ranges::find(after, field.id, &WhatIfField::id)->original,
               field.id + '=' + wanted);
    }
  }

  void new_nodes_join_a_partition() {
    test::Window window;
    QVERIFY(window.load({.scene = "backfill"}));
    window.press(Qt::Key_E);
    QVERIFY(window.await());
    window.click("section-new-nodes");
    QVERIFY(window.await());
    window.enter("new.count", "2");
    window.enter("new.memory", "128");
    QVERIFY(window.await());
    const Cluster& cluster = window.state().run()->run().cluster;
    QCOMPARE(cluster.partitions.at(0).nodes.size(), 6U);
    QCOMPARE(cluster.capacity().memory, Mebibytes{4 * 32 + 2 * 128} * 1'024);
  }
};

QTEST_MAIN(WhatIfTest)
#include "what_if_test.moc"
