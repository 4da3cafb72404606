import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { Records } from '../context.ts';
import type { DatabaseHandle } from '../database.ts';
import { type Duration, toMillis } from '../duration.ts';
import { UserError } from '../user-error.ts';
import { quote, suggestNearest } from '../wording.ts';

/** Gives the value to use, or throws. `subject` starts the message: `Job "sales", step "process": size`. */
export type Check<T> = (value: unknown, subject: string) => T;

export function mistake(message: string): UserError {
  return new UserError('invalid', message);
}

export function mustBe<T>(expected: string, test: (value: unknown) => boolean, advice = ''): Check<T> {
  return (value, subject) => {
    if (test(value)) return value as T;
    throw mistake(`${subject} must be ${expected}, but is ${quote(value)}.${advice && ` ${advice}`}`);
  };
}

/** Checks each option that is given. An option that is undefined counts as left out. */
export function readOptions<Checks extends Record<string, Check<unknown>>>(
  where: string,
  given: unknown,
  checks: Checks,
): { [Name in keyof Checks]?: ReturnType<Checks[Name]> } {
  const entries = Object.entries(given === undefined ? {} : anObject(given, `${where}: the options`));
  const checked = entries.map(([name, value]) => {
    const check = Object.hasOwn(checks, name) ? checks[name] : undefined;
    if (!check) throw mistake(`${where}: there is no option "${name}".${suggestNearest(name, Object.keys(checks))}`);
    return [name, value === undefined ? undefined : check(value, `${where}: ${name}`)];
  });
  return Object.fromEntries(checked);
}

export function isKind(value: unknown, ...kinds: string[]): boolean {
  return kinds.includes((value as { kind?: string } | null | undefined)?.kind ?? '');
}

/** Text is iterable too, but nobody means its characters. */
export function isList(value: unknown): value is Records {
  return typeof value === 'object' && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value);
}

export function aCount(advice?: string): Check<number> {
  return mustBe('a whole number of 1 or more', (value) => Number.isSafeInteger(value) && Number(value) >= 1, advice);
}

export function oneOf<const T extends string>(...choices: T[]): Check<T> {
  return (value, subject) => {
    const advice = typeof value === 'string' ? suggestNearest(value.toUpperCase(), choices).trim() : '';
    return mustBe<T>(`one of ${choices.join(', ')}`, () => choices.includes(value as T), advice)(value, subject);
  };
}

export function aFunction<T>(value: unknown, subject: string): T {
  return mustBe<T>('a function', () => typeof value === 'function')(value, subject);
}

export const aBoolean = mustBe<boolean>('true or false', (value) => typeof value === 'boolean');

export const someText = mustBe<string>('text that is not empty', (value) => typeof value === 'string' && value !== '');

export const anObject = mustBe<Record<string, unknown>>(
  'an object',
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
);

/** Names of jobs and steps appear in URLs, queue names and comma-separated flags. */
export const aName = mustBe<string>(
  'up to 100 letters, digits, spaces, dots, dashes and underscores, starting with a letter or digit',
  (value) => typeof value === 'string' && /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,99}$/u.test(value),
);

export const aSchema = mustBe<StandardSchemaV1>(
  'a Standard Schema, as made by zod, valibot or arktype',
  (value) => typeof (value as StandardSchemaV1 | null | undefined)?.['~standard']?.validate === 'function',
);

export const aDuration: Check<number> = (value, subject) => toMillis(value as Duration, subject);

export const aPeriod: Check<number> = (value, subject) => {
  const millis = aDuration(value, subject);
  mustBe('longer than zero', () => millis > 0)(value, subject);
  return millis;
};

/** Node fires a longer timer at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

export const aTimeout: Check<number> = (value, subject) => {
  const millis = aPeriod(value, subject);
  mustBe('24 days or less', () => millis <= LONGEST_TIMER)(value, subject);
  return millis;
};

export const aTimeZone = mustBe<string>(`an IANA name such as 'Europe/Paris'`, (timeZone) => {
  try {
    // Newer versions of Node take an offset, which Postgres would read with the opposite sign.
    return (
      typeof timeZone === 'string' && /^[a-z]/i.test(timeZone) && Boolean(new Intl.DateTimeFormat('en', { timeZone }))
    );
  } catch {
    return false;
  }
});

export function isText(value: unknown): boolean {
  return typeof value === 'string' && value.trim() !== '';
}

export const aText = mustBe<string>('text that is not empty', isText);

/** One column name or several, as a list. */
export const columnNames: Check<string[]> = (value, subject) => {
  const names = [value].flat();
  mustBe("a column's name or a list of them", () => names.length > 0 && names.every(isText))(value, subject);
  return names as string[];
};

export const aDatabase = mustBe<DatabaseHandle>('mysql(url) or postgres(url)', (value) => isKind(value, 'database'));
