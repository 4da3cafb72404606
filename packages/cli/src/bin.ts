#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { exit } from './exit.ts';
import { createProgram } from './program.ts';

// With memory to spare, V8 lets garbage grow to several times what is in use.
setFlagsFromString('--heap-growing-percent=100');
// A block's records all outlive a young collection or two, from which V8 would conclude that they live long.
setFlagsFromString('--no-allocation-site-pretenuring');

// A reader such as `head` has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});
// Work goes on when nobody reads its logs.
process.stderr.on('error', () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const { explain, printFailure } = await import('./output/failure.ts');
    printFailure(explain(error));
  }
}
await exit();
