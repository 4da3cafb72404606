import type { Vars } from '@rowmill/core';
import { copyValue } from '@rowmill/core';
import { copyLazily, isLarge, isUnchanged } from './lazy-copy.ts';

/**
 * What `onStart` returned, of which each record gets its own copy. A large variable, such as a look-up table, is copied
 * only as far as it is read, and is stored with a record only if that record has changed it.
 */
export interface FirstVars {
  /** The variables that handlers see, from those that were stored. */
  expand(stored: Vars | undefined): Vars;
  /** The reverse. */
  shrink(vars: Vars): Vars;
}

export function firstVarsOf(first: Vars): FirstVars {
  const large = Object.keys(first).filter((name) => isLarge(first[name]));
  const small = Object.fromEntries(Object.entries(first).filter(([name]) => !large.includes(name)));
  return {
    expand(stored) {
      const vars = stored && large.length > 0 ? { ...stored } : (stored ?? copyValue(small));
      for (const name of large) if (!Object.hasOwn(vars, name)) vars[name] = copyLazily(first[name]);
      return vars;
    },
    shrink(vars) {
      if (large.length === 0) return vars;
      const stored = { ...vars };
      for (const name of large) {
        if (isUnchanged(vars[name], first[name])) delete stored[name];
        // One that has been deleted must not come back.
        else stored[name] = vars[name];
      }
      return stored;
    },
  };
}
