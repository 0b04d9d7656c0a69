// Jobs whose program is a script, or whatever is typed into them.
#include "model/run/programs.hpp"

namespace twinrack {

void Programs::start_script(const std::shared_ptr<const Script>& script, JobIndex job, Course& course, Seconds now) {
  const Attempt& attempt = history_.attempts[course.attempt];
  course.home = attempt.share_count == 0 ? login_node : history_.shares_of(attempt).front().first_node;
  course.awaits_typing = script->kind == Script::Kind::Allocation;
  course.transcript = &(transcripts_[course.attempt] = {.record = history_.programs.size()});
  history_.programs.push_back({.attempt = course.attempt});
  if (script->kind != Script::Kind::Batch) at_terminal_[attempt.id.number] = job;
  read(script, job, course, now);
}

void Programs::read(const std::shared_ptr<const Script>& script, JobIndex job, Course& course, Seconds now) {
  const Attempt& attempt = history_.attempts[course.attempt];
  ScriptReading& reading = course.transcript->readings.emplace_back(ScriptReading{script, now});
  Home& home = homes_[attempt.user];
  // A later attempt overwrites what an earlier one wrote.
  if (course.transcript->readings.size() == 1) home.total -= std::exchange(home.by_job[attempt.id], {});
  if (const auto quota = scene_.cluster.file_server().home_quota) reading.home_free = *quota - home.total;

  const Performance plan =
      perform(reading, {scene_.cluster, attempt, scene_.workload.jobs[job].resources, history_.shares_of(attempt)},
              scene_.workload.calendar);
  home.total += plan.written_home;
  home.by_job[attempt.id] += plan.written_home;
  ProgramRecord& record = history_.programs[course.transcript->record];
  record.predicted += total_time(plan.steps);
  record.peak_memory = std::max(record.peak_memory, plan.planned_peak);
  if (plan.exits) course.awaits_typing = false;
  if (!course.awaits_typing) {
    course.outcome = plan.runs_out_of_memory ? JobState::OutOfMemory
                     : plan.exit_code != 0   ? JobState::Failed
                                             : JobState::Completed;
    if (course.outcome != JobState::Completed) record.failure = plan.failure;
  }
  course.steps.assign(plan.steps.rbegin(), plan.steps.rend());
  if (attempt.state != JobState::Suspended) begin_step(job, course, now);
}

void Programs::type(const TypedLine& line, Seconds now) {
  const auto job = at_terminal_.find(line.job);
  const auto found = job == at_terminal_.end() ? courses_.end() : courses_.find(job->second);
  if (found == courses_.end()) return;
  Course& course = found->second;
  if (line.script->kind != Script::Kind::Interrupt) {
    if (awaits_typing(job->second)) read(line.script, job->second, course, now);
  } else if (!course.steps.empty()) {
    interrupt(job->second, course, now);
    course.steps.clear();
    course.outcome = JobState::Cancelled;
    if (history_.attempts[course.attempt].state != JobState::Suspended) begin_step(job->second, course, now);
  }
}

bool Programs::awaits_typing(JobIndex job) const {
  const auto course = courses_.find(job);
  return course != courses_.end() && course->second.awaits_typing && course->second.steps.empty();
}

const Programs::Transcript* Programs::transcript_of(AttemptId attempt) const {
  const auto found = transcripts_.find(attempt);
  return found == transcripts_.end() ? nullptr : &found->second;
}

Bytes Programs::written_home(Symbol user) const {
  const auto home = homes_.find(user);
  return home == homes_.end() ? Bytes{} : home->second.total;
}

}  // namespace twinrack
