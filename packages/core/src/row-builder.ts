/**
 * Makes a function that builds a row's object, or gives the place in `fields` of the first that does not fit.
 * One object literal is several times quicker than adding keys in a loop. Names enter the code only as JSON strings.
 */
export function compileBuilder<Cell = string>(
  fields: readonly { name: string; at: number }[],
  readers?: ((cell: Cell) => unknown)[],
): (cells: readonly Cell[]) => object | number {
  const cell = (at: number) => `cells[${Number(at)}]`;
  // Only a computed key makes `__proto__` an ordinary field.
  const key = (name: string) => (name === '__proto__' ? '["__proto__"]' : JSON.stringify(String(name)));
  const entries = fields.map(({ name, at }, n) => `${key(name)}: ${readers ? `value${n}` : cell(at)}`);
  const typed = readers ? fields : [];
  const code = `
    const [${typed.map((_, n) => `read${n}`)}] = readers;
    return (cells) => {
      ${typed.map(({ at }, n) => `const value${n} = read${n}(${cell(at)}); if (value${n} === undefined) return ${n};`).join('\n')}
      return { ${entries} };
    };`;
  return new Function('readers', code)(readers ?? []);
}
