export default `
-- What a task's holder has last seen it waiting for.
alter table rowmill.tasks add wait_reason text, add wait_is_lock boolean, add wait_seen_at timestamptz;

-- Under a publication for all tables, only a table with a key can be updated.
alter table rowmill.ledger add primary key (id);
`;
