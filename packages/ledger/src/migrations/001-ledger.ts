// The tables that workers write have no foreign keys: each check would lock the run's row, which every block updates.
export default `
-- One row. Its id keeps this ledger's queues apart from others on the same Redis.
create table rowmill.ledger (id text not null);
insert into rowmill.ledger values (left(md5(gen_random_uuid()::text), 8));

create table rowmill.jobs (
  name text primary key,
  steps text[] not null,
  takes_turns boolean not null
);

create table rowmill.processes (
  id text primary key,
  host text not null,
  pid integer not null,
  roles text[] not null,
  -- The shape of each job that it has, by name.
  jobs jsonb not null,
  -- The steps that its worker is limited to, or null for all.
  steps text[],
  concurrency integer not null,
  started_at timestamptz not null default now(),
  seen_at timestamptz not null default now()
);

create table rowmill.runs (
  id text collate "C" primary key,
  seq bigint generated always as identity unique,
  job text not null,
  status text not null default 'queued',
  -- How it will end, once that is decided.
  ending text,
  -- How often it has ended: a stopped run can be resumed.
  endings integer not null default 0,
  reason text,
  paused_for_plan boolean not null default false,
  takes_turns boolean not null,
  has_turn boolean not null default false,

  params bytea not null,
  idempotency_key text,
  fingerprint text,
  input jsonb,
  retry_of text collate "C",
  retry_from text,

  shape text,
  max_concurrency integer,
  -- What onStart returned; null until it has run.
  vars bytea,
  -- As text, because jsonb would reorder keys and refuse NUL.
  layout text,
  loaded boolean not null default false,
  reads_query boolean not null default false,
  failure_limit bigint,
  total bigint not null default 0,
  successful bigint not null default 0,
  failed bigint not null default 0,
  -- By phase: input, load, complete.
  exceptions jsonb not null default '{}',

  created_at timestamptz not null default now(),
  started_at timestamptz,
  loaded_at timestamptz,
  ended_at timestamptz
) with (fillfactor = 70);
create unique index runs_idempotency on rowmill.runs (job, idempotency_key) where idempotency_key is not null;
create unique index runs_turn on rowmill.runs (job) where has_turn and takes_turns;
create index runs_unended on rowmill.runs (job, seq) where ended_at is null;
create index runs_by_job on rowmill.runs (job, seq);
create index runs_by_end on rowmill.runs (ended_at) where ended_at is not null;
create index runs_retries on rowmill.runs (retry_of) where retry_of is not null;

create table rowmill.inputs (
  run_id text collate "C" not null,
  start bigint not null,
  -- Set when the bytes are a slice of records and not a piece of a file.
  count integer,
  stored_at timestamptz not null default now(),
  bytes bytea not null,
  primary key (run_id, start)
) with (autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_scale_factor = 0);

create table rowmill.steps (
  run_id text collate "C" not null,
  position smallint not null,
  name text not null,
  accept_policy text not null,
  aggregator text,
  size integer,
  ordered boolean not null,
  accepted bigint not null default 0,
  skipped bigint not null default 0,
  failed bigint not null default 0,
  finished boolean not null default false,
  -- An outage: none of the step's blocks starts before this time.
  wait_until timestamptz,
  wait_reason text,
  primary key (run_id, position)
) with (fillfactor = 70);

create sequence rowmill.task_ids;

-- A block's body never changes. It is replaced by the blocks that follow from it, or loses its first records.
create table rowmill.blocks (
  id bigint primary key default nextval('rowmill.task_ids'),
  run_id text collate "C" not null,
  step smallint not null,
  stage text not null,
  held boolean not null generated always as (stage = 'held') stored,
  verb smallint not null,
  first_index bigint not null,
  last_index bigint not null,
  count integer not null,
  line bigint,
  encoding smallint not null,
  -- Without a body, its bytes are this range of the run's input.
  body bytea,
  input_start bigint,
  input_length integer,
  -- Of a bundle: the blocks that it is made of.
  parts json
) with (autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_scale_factor = 0);
create index blocks_in_order on rowmill.blocks (run_id, step, held, first_index);

-- What a ticket names. A block's task has the block's id. A held block has none: its step's gather task takes it.
create table rowmill.tasks (
  id bigint primary key default nextval('rowmill.task_ids'),
  run_id text collate "C" not null,
  kind text not null,
  step smallint,
  first_index bigint,
  last_index bigint,
  not_before timestamptz not null default now(),
  attempt integer not null default 0,
  outage_since timestamptz,

  generation integer not null default 0,
  ticketed_at timestamptz,

  lease text,
  holder text,
  renewed_at timestamptz,
  expiries integer not null default 0,
  crashes integer not null default 0,
  -- It may be what kills processes, so it runs with no other block beside it.
  suspect boolean not null default false,
  -- A gather task that has killed processes takes at most this many records at a time, up to this index.
  narrow_to integer,
  narrow_until bigint
) with (fillfactor = 70, autovacuum_vacuum_scale_factor = 0);
create index tasks_unticketed on rowmill.tasks (run_id, kind, step, first_index) where ticketed_at is null;
create index tasks_ticketed on rowmill.tasks (run_id, kind, step) where ticketed_at is not null;

-- A row per failed record and step. The position of the step "source" is -1.
create table rowmill.failures (
  run_id text collate "C" not null,
  index bigint not null,
  position smallint not null,
  step text not null,
  type text collate "C" not null,
  message text not null,
  line bigint,
  -- On a record's first failure only: its raw form, and its state as it entered the step.
  record bytea,
  primary key (run_id, index, position)
);
create index failures_by_type on rowmill.failures (run_id, position, type, index);

create table rowmill.errors (
  run_id text collate "C" not null,
  step text not null,
  type text not null,
  count bigint not null,
  message text not null,
  primary key (run_id, step, type)
);

-- How far a run got in each second, in records: one that has passed one step of four counts as a quarter.
create table rowmill.progress (
  run_id text collate "C" not null,
  second timestamptz not null,
  records double precision not null,
  primary key (run_id, second)
);

create table rowmill.limiters (name text primary key, booked_until timestamptz not null);

-- For a statement that is sent together with its COMMIT, and so has to fail to prevent it.
create function rowmill.refuse() returns json language plpgsql as $$ begin
  raise exception 'the run takes no more work' using errcode = 'RM001';
end $$;

do $$ begin
  alter table rowmill.blocks alter body set compression lz4;
  alter table rowmill.inputs alter bytes set compression lz4;
exception when feature_not_supported then
  -- Built without lz4. The other method costs more time than its savings are worth.
  alter table rowmill.blocks alter body set storage external;
  alter table rowmill.inputs alter bytes set storage external;
end $$;
`;
