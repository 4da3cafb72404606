import { summarize } from '@rowmill/core';

class BrokenRule extends Error {
  override name = 'BrokenRule';
}

/** Runs `test`. Any throw becomes an error that names the rule, or an inner rule if one broke first. */
export type Rule = <T>(text: string, test: () => T | Promise<T>) => Promise<T>;

/** `subject` starts each message, as in `The store`. */
export function rulesFor(subject: string): Rule {
  return async (text, test) => {
    try {
      return await test();
    } catch (error) {
      if (error instanceof BrokenRule) throw error;
      throw new BrokenRule(`${subject} breaks a rule: ${text}.\n${summarize(error).message}`, { cause: error });
    }
  };
}
