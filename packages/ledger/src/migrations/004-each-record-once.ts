export default `
-- What a step's handlers were seen to do. Both are null for a run that loaded before this was recorded.
alter table rowmill.steps
  -- Its verbs wrote through db, sent mail or submitted a run.
  add wrote boolean,
  -- Its verbs or its aggregator function ran a statement that can change existing rows.
  add overwrote boolean;
alter table rowmill.steps alter wrote set default false, alter overwrote set default false;

-- A JobTraits. Null until the job is next served or run.
alter table rowmill.jobs add traits jsonb;

-- The command that a process belongs to, or that alone works on a run. Null for the services.
alter table rowmill.processes add owner text;

alter table rowmill.runs
  add owner text,
  -- The parameters as the job's schema gave them back, defaults included. Null until the run's turn comes.
  add checked_params bytea,
  -- It was skipped or paused for a risk that force accepts.
  add needs_consent boolean not null default false,
  -- A person has accepted the risks of its load or, once it has loaded, those of publishing.
  add forced boolean not null default false,
  -- It has only some of an input's records.
  add partial boolean not null default false,
  add published boolean not null default false,
  -- Its onStart deleted rows.
  add start_deleted boolean not null default false,
  -- The keyedBy of its sinks. Null if it loaded before upserts noted their keys.
  add keyed_by text[],
  -- The lowest origin_seq among its claims.
  add oldest_origin bigint,
  -- How many of its failed records later runs have put right.
  add resolved bigint not null default 0,
  add already_done bigint not null default 0,
  add left_to_others bigint not null default 0;

-- A row for each input that has been processed or is about to be. No foreign key: it outlives its run.
create table rowmill.input_hashes (
  run_id text collate "C" primary key,
  seq bigint not null,
  job text not null,
  content text collate "C" not null,
  -- Digests of the parameters as given and as checked. Both are null if the content's digest covers them.
  params text,
  checked_params text,
  -- Digests of its first few records, by which a corrected copy is known.
  first_records text[],
  -- It is a rejects file in which every row had a valid id.
  all_claimed boolean not null default false,
  -- A person had it loaded although it might repeat an earlier run.
  forced boolean not null default false,
  -- These two are set as the run ends: a record got through a step, and a step's verbs wrote.
  worked boolean not null default false,
  wrote boolean not null default false,
  -- What it wrote has since been deleted.
  undone boolean not null default false
);
create index input_hashes_by_content on rowmill.input_hashes (job, content);

alter table rowmill.failures
  -- The record's key, if it kept one from an earlier run.
  add key text,
  add in_aggregator boolean not null default false,
  -- Not a failure: a watermark's run ended with the record half done, and the next run takes it on from this step.
  add half_done boolean not null default false,
  -- A run that took this record has been purged, so what became of it is no longer known.
  add untraceable boolean not null default false;

-- A failed record that a later run has taken. Its identity is the place where it first failed: a run's seq and an index.
create table rowmill.claims (
  run_id text collate "C" not null,
  index bigint not null,
  id bigint generated always as identity,
  origin_seq bigint not null,
  origin_index bigint not null,
  -- The failure that it was taken from.
  from_run text collate "C" not null,
  from_index bigint not null,
  -- The steps whose writes for it had been committed by then.
  written text[] not null,
  -- 'done', or 'dropped' unfinished. Null while the run has it, and if it has failed again.
  outcome text,
  primary key (run_id, index)
);
create index claims_by_origin on rowmill.claims (origin_seq, origin_index, id);
create unique index claims_once on rowmill.claims (from_run, from_index) where outcome is distinct from 'dropped';

-- The run has taken failed records of the other run.
create table rowmill.run_links (
  run_id text collate "C" not null references rowmill.runs on delete cascade,
  from_run text collate "C" not null,
  primary key (run_id, from_run)
);
create index run_links_back on rowmill.run_links (from_run);

-- The keys that an upsert wrote for some records of one origin. Kept while an older record may still arrive.
create table rowmill.written_keys (
  id bigint generated always as identity primary key,
  job text not null,
  target text not null,
  origin_seq bigint not null,
  first_index bigint not null,
  last_index bigint not null,
  columns text[] not null,
  -- Twelve bytes a record: a hash of its key, and its index less first_index.
  entries bytea not null
) with (autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_scale_factor = 0);
alter table rowmill.written_keys alter entries set storage external;
create index written_keys_in_order on rowmill.written_keys (job, target, origin_seq, last_index, id);

-- How many records of a group an upsert left out, because later ones had written their keys.
create table rowmill.superseded (
  run_id text collate "C" not null,
  step smallint not null,
  id bigint generated always as identity,
  count integer not null,
  primary key (run_id, step, id)
);

-- The same facts for the runs that are there. A table that could not be replaced was reported as On Complete's error.
update rowmill.runs set
  partial = retry_of is not null or coalesce(layout like '%"rejectsAt":%', false),
  published = status in ('completed', 'completed_with_failures')
    and coalesce(exceptions #>> '{complete,message}', '') !~
      '^(Table ".*" keeps its rows|Cannot replace the rows of|Cannot write to table|Replacing table|There is no table)';

insert into rowmill.input_hashes (run_id, seq, job, content, worked)
select id, seq, job, fingerprint, exists (select from rowmill.steps s where run_id = r.id and s.accepted > s.failed)
from rowmill.runs r where fingerprint is not null and (input ->> 'bytes')::bigint > 0;

insert into rowmill.run_links select id, retry_of from rowmill.runs where retry_of is not null and loaded;

-- A retry took every failed record, and kept its index. Which of them a cancelled one finished is not known.
with recursive chain(id, origin_seq) as (
  select id, seq from rowmill.runs r where not exists (select from rowmill.runs where id = r.retry_of)
  union all
  select r.id, chain.origin_seq from rowmill.runs r join chain on r.retry_of = chain.id
)
insert into rowmill.claims (run_id, index, origin_seq, origin_index, from_run, from_index, written, outcome)
select r.id, f.index, chain.origin_seq, f.index, f.run_id, f.index,
  array(select name from rowmill.steps where run_id = r.id and r.status = 'cancelled' and accepted > failed),
  case when exists (select from rowmill.failures where run_id = r.id and index = f.index) then null
    when r.status = 'cancelled' then 'dropped'
    when r.successful + r.failed = r.total and r.ended_at is not null then 'done' end
from rowmill.runs r join chain using (id) join rowmill.failures f on f.run_id = r.retry_of and f.record is not null
where r.loaded order by r.seq on conflict do nothing;

update rowmill.runs r set oldest_origin = (select min(origin_seq) from rowmill.claims where run_id = r.id),
  resolved = (
    select count(*) from rowmill.failures f left join rowmill.claims own using (run_id, index)
    where f.run_id = r.id and f.record is not null and exists (
      select from rowmill.claims c
      where c.origin_seq = coalesce(own.origin_seq, r.seq) and c.origin_index = f.index and c.outcome = 'done'))
where exists (select from rowmill.run_links where r.id in (run_id, from_run));
`;
