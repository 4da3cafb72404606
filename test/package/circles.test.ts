import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, PACKAGES, ROOT } from '../../scripts/build/files.js';

// Imports between packages point one way, as imports.test.ts checks, so a circle can only be inside a package.
const RELATIVE_IMPORT = /(?:\bfrom |^import |\bimport\()'(\.[^']*\.ts)'/gm;

/** Each circle as the files along it, back to the first. `imports` maps a file to the files that it imports. */
function circlesIn(imports) {
  const visited = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file].join(' > ')];
    if (visited.has(file)) return [];
    visited.add(file);
    return (imports.get(file) ?? []).flatMap((target) => visit(target, [...path, file]));
  };
  return [...imports.keys()].flatMap((file) => visit(file, []));
}

function importsOf(file) {
  const code = readFileSync(join(ROOT, 'packages', file), 'utf8');
  return [...code.matchAll(RELATIVE_IMPORT)].map(([, target]) => join(dirname(file), target));
}

test('a circle is found, and two ways to the same file are not taken for one', () => {
  const imports = { a: ['b', 'c'], b: ['d'], c: ['d', 'e'], e: ['a'] };
  expect(circlesIn(new Map(Object.entries(imports)))).toEqual(['a > c > e > a']);
});

test('no source file leads back to itself through its imports, those of types included', () => {
  const files = [...PACKAGES.values()].flatMap((folder) =>
    filesIn(join(ROOT, 'packages', folder, 'src')).map((path) => join(folder, 'src', path)),
  );
  const imports = new Map(files.map((file) => [file, importsOf(file)]));
  expect([...imports.values()].flat().length).toBeGreaterThan(300);
  expect(circlesIn(imports)).toEqual([]);
});
