import { rowmill } from './contenders.js';

export const limitLines = {
  ceiling: {
    title: 'blocks of one record through a step that does nothing',
    maxRows: 5000,
    common: { keeps: 'none' },
    contenders: [rowmill('tinyBlocks')],
    figures: ({ rows, seconds, postgresCpu, walBytes }) => ({
      'blocks committed per second': rows / seconds,
      'blocks per second of Postgres CPU': rows / postgresCpu,
      'WAL bytes per block': walBytes / rows,
    }),
  },
  ledger: {
    title: 'what the ledger alone writes, for a step that does nothing',
    common: { keeps: 'none', watchLedger: true },
    contenders: [rowmill('nothing')],
    figures: ({ rows, ledgerBytes, walBytes }) => ({
      'ledger bytes per record, at the peak': ledgerBytes / rows,
      'WAL bytes per record': walBytes / rows,
    }),
  },
  idle: {
    title: 'a minute of running services with nothing to do',
    maxRows: 1,
    common: { keeps: 'none', warmUpRows: 0 },
    contenders: [
      rowmill('threeSteps', { idleSeconds: 60 }),
      rowmill('threeSteps', { idleSeconds: 60, redisUrl: '' }, 'Rowmill, queue on Postgres'),
    ],
    figures: (_subject, results) =>
      Object.fromEntries(
        results.map(({ name, seconds, ownCpu, postgresCpu, redisCpu }) => [
          `${name}, % of one core, servers included`,
          (100 * (ownCpu + postgresCpu + redisCpu)) / seconds,
        ]),
      ),
  },
};
