import { command, peer } from './contenders.js';

export const databaseLines = {
  mariadb: {
    title: 'the whole command, CSV through one step into MariaDB',
    common: { into: 'mariadb' },
    contenders: [command('Rowmill run'), peer('csv-parse and multi-row inserts', 'mysql-script', 2)],
  },
  'other-postgres': {
    title: "the whole command, CSV through one step into a Postgres that is not the ledger's",
    contenders: [
      command('Rowmill run', { into: 'postgres' }),
      command("Rowmill run, into the ledger's", { target: 1 / 1.15 }),
    ],
  },
};
