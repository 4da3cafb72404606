export default `
alter table rowmill.tasks add column outage_reason text;
create index tasks_in_outage on rowmill.tasks (run_id, outage_since) where outage_since is not null;
`;
