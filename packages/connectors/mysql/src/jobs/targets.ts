import { identifier, type Token } from '../tokens.ts';

const WRITES = /^(insert|replace|update|delete)$/;
const END_OF_TABLES = /^(set|values?|select|where|on|with|partition|order|limit|returning|\(|;)$/;
const NO_TABLE = /^(into|from|using|ignore|quick|delayed|(low|high)_priority|as|join|inner|left|right|outer|cross)$/;
const END_OF_VALUE = /^(,|;|where|order|limit|on|returning)$/;

const isName = (token: Token | undefined): token is Token => token?.kind === 'word' || token?.kind === 'name';

function endOfTables(tokens: readonly Token[]): number {
  const end = tokens.findIndex(({ word }) => END_OF_TABLES.test(word));
  return end < 0 ? tokens.length : end;
}

/** The names that stand where an INSERT, REPLACE, UPDATE or DELETE has its tables. Aliases are among them. */
export function findTargets(tokens: readonly Token[]): string[] {
  if (!WRITES.test(tokens[0]?.word ?? '')) return [];
  const names = tokens.slice(0, endOfTables(tokens)).flatMap((token, at) => {
    if (at === 0 || !isName(token) || NO_TABLE.test(token.word) || tokens[at + 1]?.word === '.') return [];
    const schema = tokens[at - 1]?.word === '.' ? `${identifier(tokens[at - 2]?.text ?? '')}.` : '';
    return schema + identifier(token.text);
  });
  return [...new Set(names)];
}

/** For each placeholder or DEFAULT that is written as it is, in VALUES or SET: the column's name, or else its place. */
export function findColumns(tokens: readonly Token[]): Map<Token, string | number> {
  const columns = new Map<Token, string | number>();
  if (!WRITES.test(tokens[0]?.word ?? '')) return columns;
  const names: string[] = [];
  let clause: 'names' | 'values' | 'set' | 'other' = 'names';
  let place = 0;
  for (let at = endOfTables(tokens); at < tokens.length; at++) {
    const token = tokens[at] as Token;
    const [before, after] = [tokens[at - 1]?.word ?? '', tokens[at + 1]?.word ?? ';'];
    const isValue = token.kind === 'value' || token.word === 'default';
    if (token.depth === 0) {
      if (/^values?$/.test(token.word) && clause === 'names') clause = 'values';
      else if (token.word === 'set' || token.word === 'update') clause = 'set';
      else if (/^(select|where|on|order|returning)$/.test(token.word)) clause = 'other';
      else if (token.word === '(') place = 0;
      const name = tokens[at - 2];
      const isAssigned = clause === 'set' && before === '=' && END_OF_VALUE.test(after) && isName(name);
      if (isValue && isAssigned) columns.set(token, name.text);
    } else if (token.depth === 1 && clause === 'names' && isName(token)) {
      names.push(token.text);
    } else if (token.depth === 1 && clause === 'values') {
      if (token.word === ',') place++;
      if (isValue && /^[(,][,)]$/.test(before + after)) columns.set(token, names[place] ?? place);
    }
  }
  return columns;
}
