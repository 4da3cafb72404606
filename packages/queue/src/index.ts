export { openQueues, type QueueBackend } from './open-queues.ts';
export type { QueueDatabase } from './postgres-server.ts';
export type { Consumer, Queues, Ticket } from './queues.ts';
