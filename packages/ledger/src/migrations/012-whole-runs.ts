export default `
alter table rowmill.runs
  add atomic boolean not null default false,
  -- An atomic run's failure limit. It is judged at the end, so failure_limit is null.
  add tolerance bigint,
  -- An atomic run's tables have been written.
  add committed boolean not null default false,
  -- By name, as text.
  add totals jsonb not null default '{}';

-- What an atomic run keeps until it ends: its rows, files and submitted runs, and the blocks of its input.
create table rowmill.staged (
  id bigint generated always as identity primary key,
  run_id text collate "C" not null,
  kind text not null,
  target text collate "C" not null,
  step smallint not null,
  first_index bigint not null,
  head json,
  body bytea
) with (autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_scale_factor = 0);
create index staged_in_order on rowmill.staged (run_id, kind, target, step, first_index, id);
do $$ begin
  alter table rowmill.staged alter head set compression lz4, alter body set compression lz4;
exception when feature_not_supported then
  alter table rowmill.staged alter head set storage external, alter body set storage external;
end $$;

-- 'groupBy' or 'orderBy'. Such a step's held blocks are in lanes, each with a gather task of its own.
alter table rowmill.steps add keyed text;
alter table rowmill.blocks add lane bigint;
alter table rowmill.tasks add lane bigint;
create index blocks_in_lanes on rowmill.blocks (run_id, step, lane, first_index) where lane is not null;

-- A failed record, which the later records of its key may not pass. The key is a hash, or -1 if it is not known.
create table rowmill.blockers (
  run_id text collate "C" not null,
  step smallint not null,
  key bigint not null,
  index bigint not null,
  primary key (run_id, step, key, index)
);
`;
