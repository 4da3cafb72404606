export default `
-- The condition keeps the planner from using it for a query that names no type, as it would for a run that is new to it.
drop index rowmill.failures_by_type;
create index failures_by_type on rowmill.failures (run_id, type, index) where type is not null;

-- So that no query of a run's steps reads them all.
create index steps_unfinished on rowmill.steps (run_id, position) where not finished;
create index steps_waiting on rowmill.steps (run_id) where wait_until is not null;

-- So that runs which only wait are not read.
create index runs_active on rowmill.runs (job)
  where ended_at is null and (status not in ('queued', 'paused') or ending is not null or paused_for_plan);
create index runs_queued on rowmill.runs (job, takes_turns, seq) where ended_at is null and status = 'queued';
create index runs_with_turn on rowmill.runs (job) where has_turn;

create index input_hashes_in_order on rowmill.input_hashes (job, seq);
create index input_hashes_by_first_records on rowmill.input_hashes using gin (first_records) with (fastupdate = off);
`;
