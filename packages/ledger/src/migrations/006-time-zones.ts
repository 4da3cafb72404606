export default `
-- Jobs from the time when every session was in UTC, until they have run in the database's own zone.
create table rowmill.utc_jobs (name text primary key);
insert into rowmill.utc_jobs select name from rowmill.jobs;
`;
