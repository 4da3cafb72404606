import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/build/files.js';

const manual = readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));

export const PAGES = ['README.md', 'CONTRIBUTING.md', 'examples/README.md', ...manual];

export const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');

export function codeIn(page: string, language: string): string[] {
  return [...read(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)].flatMap(([, tag, code]) =>
    tag === language ? code : [],
  );
}

const nameOf = (page: string) => page.replace(/^docs\/|\.md$/g, '');

/** Every complete job in the pages, named as in `recipes/prices`. */
export const JOBS = PAGES.flatMap((page) =>
  codeIn(page, 'ts').flatMap((code) => {
    const [, job] = /export default job\('(.+?)'/.exec(code) ?? [];
    return job ? { name: `${nameOf(page)}/${job}`, code } : [];
  }),
);

/** Every TypeScript sample, named as in `recipes-0`. Architecture quotes the engine's own code. */
export const SAMPLES = PAGES.filter((page) => page !== 'docs/architecture.md').flatMap((page) =>
  codeIn(page, 'ts').map((code, at) => ({ name: `${nameOf(page)}-${at}`, code })),
);
