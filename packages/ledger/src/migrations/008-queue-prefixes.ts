export default `
-- Each address at which this database has been reached with a Redis. All rows have the same prefix.
create table rowmill.queue_prefixes (
  address text primary key,
  -- The cluster's system identifier and the database's oid. A dump or a template copy has others.
  origin text not null,
  server_started_at timestamptz not null,
  prefix text not null
);

-- The stages of replaceTable no longer have foreign keys. A stage that is busy loses its own when it is next used.
do $$
declare
  key record;
  patience text := current_setting('lock_timeout');
begin
  set local lock_timeout = '1s';
  for key in
    select conrelid::regclass as stage, conname from pg_constraint join pg_class on pg_class.oid = conrelid
    where contype = 'f' and connamespace = 'rowmill'::regnamespace and starts_with(relname, 'stage_') and conparentid = 0
  loop
    begin
      execute format('alter table %s drop constraint %I', key.stage, key.conname);
    exception when lock_not_available or insufficient_privilege then null;
    end;
  end loop;
  perform set_config('lock_timeout', patience, true);
end $$;
`;
