import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createFolder, runCommand } from '../support/command.ts';
import { createProject } from './project.ts';

const jobFile = (name, imports, uses) => `
import { job } from 'rowmill';
${imports}
export default job('${name}', { uses: { ${uses} } })
  .from([1])
  .step('s', (s) => s.tap((_, context) => Promise.all(Object.values(context).map((member) => member.take?.()))));`;

const FILES = {
  'package.json': '{ "name": "shop" }',
  'lib/make.ts': `import { limiter } from 'rowmill';
    export const make = (name) => limiter({ max: 100, per: '1s', name });`,
  'lib/limits.ts': `import { make } from './make.ts';
    export const [crm, erp] = [1, 2].map(() => make());`,
  'a.ts': jobFile(
    'a',
    `import { crm, erp } from './lib/limits.ts'; import { make } from './lib/make.ts';`,
    `crm, erp, own: make(), bank: make('bank')`,
  ),
  'b.js': jobFile(
    'b',
    `import { make } from './lib/make.ts'; const own = make(); const { erp } = await import('./lib/limits.ts');`,
    `own, other: erp, named: make('bank')`,
  ),
};

test('a limiter has one name whichever job, process, folder or name it is used under, and equal ones stay apart', async () => {
  const { cwd, env, run, query } = await createProject(FILES);
  const names = async () => (await query('delete from rowmill.limiters returning name')).map(({ name }) => name).sort();

  expect(await run('run', 'a.ts')).toMatchObject({ status: 0 });
  expect(await names()).toEqual(['bank', 'shop/a.ts#0', 'shop/lib/limits.ts#0', 'shop/lib/limits.ts#1']);

  const elsewhere = createFolder();
  cpSync(cwd, join(elsewhere, 'release'), { recursive: true });
  expect(await runCommand(['run', 'release/b.js'], { cwd: elsewhere, env })).toMatchObject({ status: 0 });
  expect(await names()).toEqual(['bank', 'shop/b.js#0', 'shop/lib/limits.ts#1']);
});
