/** Where a limiter was made: the file that was loading, and how many that file had made before. */
export interface Birthplace {
  /** A path or a file URL. */
  file: string;
  ordinal: number;
}

const madeBy = new Map<string, number>();

/**
 * Tells one call of `maker` from all others, alike in every process. A file's top level runs once and in one order,
 * whoever imports it. A call through a helper function counts for the file whose top level called the helper.
 */
export function birthplace(maker: (...given: never[]) => unknown): Birthplace {
  const callers = callersOf(maker);
  const file = (callers.find(isTopLevel) ?? callers[0])?.getFileName() ?? '';
  const ordinal = madeBy.get(file) ?? 0;
  madeBy.set(file, ordinal + 1);
  return { file, ordinal };
}

/** Node and jiti both run a file as a nameless function that starts on its first line. */
function isTopLevel(site: NodeJS.CallSite): boolean {
  return !site.getFunctionName() && site.getEnclosingLineNumber() === 1;
}

function callersOf(callee: (...given: never[]) => unknown): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = { stack: [] as NodeJS.CallSite[] };
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: unknown) => sites, stackTraceLimit: 100 });
  try {
    Error.captureStackTrace(holder, callee);
    return holder.stack;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}
