const cleanUps = new Set<() => void>();

process.on('exit', runCleanUps);
// These would otherwise end the process with no 'exit' event. vitest ends its workers with SIGTERM.
process.once('SIGINT', () => process.exit(130));
process.once('SIGTERM', () => process.exit(143));

/** Runs `cleanUp` when the test file or this process ends, the latest first, unless the returned function is called before. */
export function onExit(cleanUp: () => void): () => void {
  cleanUps.add(cleanUp);
  return () => cleanUps.delete(cleanUp);
}

export function runCleanUps(): void {
  for (const cleanUp of [...cleanUps].reverse()) cleanUp();
  cleanUps.clear();
}
