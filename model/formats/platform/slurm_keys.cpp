#include "model/formats/platform/slurm_keys.hpp"

#include <array>
#include <vector>

#include "model/base/text.hpp"
#include "model/formats/platform/slurm_values.hpp"

namespace twinrack {
namespace {

constexpr std::string_view modelled_keys =
    "AccountingStorageEnforce DefCpuPerGPU DefMemPerCPU DefMemPerGPU DefMemPerNode DependencyParameters "
    "EnforcePartLimits FairShareDampeningFactor FirstJobId JobRequeue MaxArraySize MaxMemPerCPU MaxMemPerNode "
    "OverTimeLimit PreemptExemptTime PreemptMode PreemptType PriorityCalcPeriod PriorityDecayHalfLife "
    "PriorityFavorSmall PriorityFlags PriorityMaxAge PriorityType PriorityUsageResetPeriod PriorityWeightAge "
    "PriorityWeightAssoc PriorityWeightFairshare PriorityWeightJobSize PriorityWeightPartition PriorityWeightQOS "
    "PriorityWeightTRES SchedulerParameters SchedulerType SelectType SelectTypeParameters TopologyPlugin ";

struct UnmodelledKey {
  std::string_view name;
  std::string_view harmless_values;
  std::string_view instead;
};

constexpr auto unmodelled_keys = std::to_array<UnmodelledKey>({
    {"AllowSpecResourcesUsage", "no 0", "jobs never use reserved cores"},
    {"BurstBufferType", "burst_buffer/none", "no job waits for staging"},
    {"CliFilterPlugins", "", "requests are taken as written"},
    {"JobSubmitPlugins", "", "requests are taken as written"},
    {"CompleteWait", "0", "nodes are free as soon as a job ends"},
    {"Epilog", "", "scripts take no time and never fail"},
    {"EpilogSlurmctld", "", "scripts take no time and never fail"},
    {"Prolog", "", "scripts take no time and never fail"},
    {"PrologSlurmctld", "", "scripts take no time and never fail"},
    {"FastSchedule", "1 2", "nodes are as configured, not as they report"},
    {"FederationParameters", "", "the cluster stands alone"},
    {"Licenses", "", "no job waits for a licence"},
    {"MaxBatchRequeue", "5", "launches never fail"},
    {"MaxJobCount", "10000", "the queue has no limit"},
    {"MaxTasksPerNode", "512", "only CPUs limit a node's tasks"},
    {"MCSPlugin", "mcs/none", "any jobs may share a node"},
    {"NodeFeaturesPlugins", "", "features never change"},
    {"PowerPlugin", "power/none", "power is not capped"},
    {"PreemptParameters", "", "preemption works as by default"},
    {"PriorityParameters", "", "priority works as by default"},
    {"PrioritySiteFactorPlugin", "site_factor/none", "the site factor is 0"},
    {"RequeueExit", "", "an exit code never requeues a job"},
    {"RequeueExitHold", "", "an exit code never requeues a job"},
    {"ResvOverRun", "0", "jobs end with their reservation"},
    {"SuspendTime", "-1 INFINITE NONE", "there is no power saving: nodes are always up"},
    {"TopologyParam", "", "nodes are chosen as by default"},
});

constexpr std::string_view irrelevant_keys =
    "AccountingStorageBackupHost AccountingStorageExternalHost AccountingStorageHost AccountingStorageLoc "
    "AccountingStorageParameters AccountingStoragePass AccountingStoragePort AccountingStorageTRES "
    "AccountingStorageType AccountingStorageUser AccountingStoreFlags AccountingStoreJobComment "
    "AcctGatherEnergyType AcctGatherFilesystemType AcctGatherInfinibandType AcctGatherInterconnectType "
    "AcctGatherNodeFreq AcctGatherProfileType AuthAltParameters AuthAltTypes AuthInfo AuthType BackupAddr "
    "BackupController BatchStartTimeout BcastExclude BcastParameters BurstBufferParameters CacheGroups "
    "CertgenParameters CertgenType CertmgrParameters CertmgrType CheckpointType ChosLoc ClusterName "
    "CommunicationParameters ControlAddr ControlMachine CoreSpecPlugin CpuFreqDef CpuFreqGovernors CredType "
    "CryptoType DataParserParameters DebugFlags DefaultStorageHost DefaultStorageLoc DefaultStoragePass "
    "DefaultStoragePort DefaultStorageType DefaultStorageUser DisableRootJobs EioTimeout EpilogMsgTime "
    "EpilogTimeout ExtSensorsFreq ExtSensorsType FrontendName GetEnvTimeout GpuFreqDef GresTypes GroupUpdateForce "
    "GroupUpdateTime HashPlugin HealthCheckInterval HealthCheckNodeState HealthCheckProgram HttpParserType "
    "InactiveLimit InteractiveStepOptions JobAcctGatherFrequency JobAcctGatherParams JobAcctGatherType "
    "JobCheckpointDir JobCompHost JobCompLoc JobCompParams JobCompPass JobCompPort JobCompType JobCompUser "
    "JobContainerType JobCredentialPrivateKey JobCredentialPublicCertificate JobFileAppend KeepAliveTime "
    "KillOnBadExit KillWait LaunchParameters LaunchType Layouts LogTimeFormat MailDomain MailProg MaxDBDMsgs "
    "MaxJobId MaxNodeCount MaxStepCount MCSParameters MemLimitEnforce MessageTimeout MetricsType MinJobAge "
    "MpiDefault MpiParams MsgAggregationParams NamespaceType PluginDir PlugStackConfig PowerParameters "
    "PrEpParameters PrEpPlugins PrioritySiteFactorParameters PrivateData ProctrackType PrologEpilogTimeout "
    "PrologFlags PrologTimeout PropagatePrioProcess PropagateResourceLimits PropagateResourceLimitsExcept "
    "RebootProgram ReconfigFlags ResumeFailProgram ResumeProgram ResumeRate ResumeTimeout ResvEpilog ResvProlog "
    "ReturnToService RoutePlugin SallocDefaultCommand SbcastParameters SchedulerAuth SchedulerPort "
    "SchedulerRootFilter SchedulerTimeSlice ScronParameters SlurmctldAddr SlurmctldDebug SlurmctldHost "
    "SlurmctldLogFile SlurmctldParameters SlurmctldPidFile SlurmctldPlugstack SlurmctldPort SlurmctldPrimaryOffProg "
    "SlurmctldPrimaryOnProg SlurmctldSyslogDebug SlurmctldTimeout SlurmdDebug SlurmdLogFile SlurmdParameters "
    "SlurmdPidFile SlurmdPort SlurmdSpoolDir SlurmdSyslogDebug SlurmdTimeout SlurmdUser SlurmSchedLogFile "
    "SlurmSchedLogLevel SlurmUser SrunEpilog SrunPortRange SrunProlog StateSaveLocation SuspendExcNodes "
    "SuspendExcParts SuspendExcStates SuspendProgram SuspendRate SuspendTimeout SwitchParameters SwitchType "
    "TaskEpilog TaskPlugin TaskPluginParam TaskProlog TCPTimeout TLSParameters TLSType TmpFS TrackWCKey TreeWidth "
    "UnkillableStepProgram UnkillableStepTimeout UrlParserType UsePAM VSizeFactor WaitTime X11Parameters ";

}  // namespace

std::span<const std::string_view> slurm_keys() {
  static const std::vector<std::string_view> keys = [] {
    std::vector<std::string_view> all = split(modelled_keys, " ");
    for (const UnmodelledKey& key : unmodelled_keys) all.push_back(key.name);
    for (const std::string_view key : split(irrelevant_keys, " ")) all.push_back(key);
    return all;
  }();
  return keys;
}

bool is_slurm_key(std::string_view key) { return affects_scheduling(key) || is_one_of(key, irrelevant_keys); }

bool affects_scheduling(std::string_view key) {
  for (const UnmodelledKey& other : unmodelled_keys) {
    if (equal_ignoring_case(key, other.name)) return true;
  }
  return is_one_of(key, modelled_keys);
}

void note_unmodelled_keys(const Field& slurm, Unmodelled& unmodelled) {
  for (const UnmodelledKey& key : unmodelled_keys) {
    const std::vector<std::string> words = slurm[key.name].words();
    if (!words.empty() && !is_one_of(words.front(), key.harmless_values)) unmodelled.add("", key.name, key.instead);
  }
}

}  // namespace twinrack
