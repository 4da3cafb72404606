export default `
alter table rowmill.tasks
  -- The task's outcome is prepared, and counts if another database has this receipt.
  add receipt text,
  add receipt_slot text,
  -- Earlier leases, whose transactions another database may still have open.
  add lost_leases text[] not null default '{}',
  -- For a run's completion: what has been committed ahead of the run's end. It is 'published' or 'on complete'.
  add milestone text;
create index tasks_prepared on rowmill.tasks (run_id) where receipt is not null;
create index tasks_lost_leases on rowmill.tasks (id) where lost_leases <> '{}';

alter table rowmill.steps add published boolean not null default false;

create table rowmill.prepared_changes (
  receipt text collate "C" not null,
  position integer not null,
  change bytea not null,
  primary key (receipt, position)
) with (autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_scale_factor = 0);

-- A slot is one of a job's databases: '' for the job's own, or else the name of the first step that has it.
create table rowmill.job_databases (
  job text not null,
  slot text not null,
  -- The newest receipt, which the database must still have.
  receipt text,
  -- Its series: a run's id, a slash, and which part of that run.
  run_id text,
  -- The series that may still have receipts there.
  runs text[] not null default '{}',
  -- 'raised' when the database does not match the ledger, and 'accepted' once a person has said to go on.
  doubt text,
  primary key (job, slot)
) with (fillfactor = 50);
`;
