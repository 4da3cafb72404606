export default `
-- What a step's handlers were seen to do. Both are null for a run that loaded before this was recorded.
alter table rowmill.steps
  -- Its verbs wrote through db, sent mail or submitted a run.
  add wrote boolean,
  -- Its verbs or its aggregator function ran a statement that can change existing rows.
  add overwrote boolean;
alter table rowmill.steps alter wrote set default false, alter overwrote set default false;
`;
