export default `
alter table rowmill.runs
  -- The records with an index up to this had failed in an earlier run, and a watermark has read them again.
  add carried bigint not null default 0,
  -- How many of those have failed again. They do not count against failure_limit.
  add carried_failed bigint not null default 0;

-- A job has a watermark for each set of values of the parameters that its query reads.
alter table rowmill.watermarks
  add id bigint generated always as identity,
  -- Those parameters as text, with null for one that was not given. The column is null until a run takes the watermark.
  add params jsonb,
  -- Until then: the packed parameters of the run that it is meant for, or null for any run.
  add meant_for bytea,
  -- A hash of the query's values in the last run.
  add values_hash text,
  -- The names of those of its parameters that the job's filter has read.
  add filter_params text[] not null default '{}',
  -- What "since" becomes once some transactions of the source have ended.
  add pending jsonb;

-- A first run that is under way has a proposal, and no watermark yet.
insert into rowmill.watermarks (job, value, since)
select distinct job, '-infinity', '-infinity' from rowmill.watermark_proposals on conflict do nothing;

-- The last run that moved it, or else the last run of any kind.
update rowmill.watermarks w set meant_for = (
  select params from rowmill.runs where job = w.job
  order by reads_query and status in ('completed', 'completed_with_failures') desc, seq desc limit 1);

-- The last run has read every failed row again. If retries have put all of its failures right, none is left.
delete from rowmill.watermark_failed_keys k where (
  select failed > 0 and resolved = failed from rowmill.runs
  where job = k.job and reads_query and status in ('completed', 'completed_with_failures') order by seq desc limit 1);

alter table rowmill.watermark_rows add watermark_id bigint;
alter table rowmill.watermark_proposals add watermark_id bigint, add pending jsonb;
alter table rowmill.watermark_failed_keys
  add watermark_id bigint,
  -- The row's version, and its record, when it last failed. Null where that was not recorded.
  add position numeric,
  add run_id text collate "C",
  add index bigint;

update rowmill.watermark_rows t set watermark_id = w.id from rowmill.watermarks w where w.job = t.job;
update rowmill.watermark_proposals t set watermark_id = w.id from rowmill.watermarks w where w.job = t.job;
update rowmill.watermark_failed_keys t set watermark_id = w.id from rowmill.watermarks w where w.job = t.job;

alter table rowmill.watermark_rows drop job, add primary key (watermark_id, key, position);
alter table rowmill.watermark_proposals drop job, alter watermark_id set not null;
alter table rowmill.watermark_failed_keys drop job, add primary key (watermark_id, key);
alter table rowmill.watermarks drop constraint watermarks_pkey, add primary key (id);
create index on rowmill.watermarks (job);

alter table rowmill.watermark_rows add foreign key (watermark_id) references rowmill.watermarks on delete cascade;
alter table rowmill.watermark_proposals add foreign key (watermark_id) references rowmill.watermarks on delete cascade;
alter table rowmill.watermark_failed_keys add foreign key (watermark_id) references rowmill.watermarks on delete cascade;

-- A page without positions lists unprocessed keys. It exists only inside the transaction that ends the run.
alter table rowmill.watermark_proposed_rows
  alter positions drop not null,
  add page bigint generated always as identity,
  add primary key (proposal_id, page);
drop index rowmill.watermark_proposed_rows_proposal_id_idx;
`;
