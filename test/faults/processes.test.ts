// These cases mostly wait for leases and restarts, so they run together. The slowest come first.
import './cases/poison.ts';
import './cases/loops.ts';
import './cases/embedded.ts';
import './cases/leases.ts';
import './cases/connections.ts';
import './cases/shutdown.ts';
