import { between, type Schema } from './schema.ts';

export const PAGE_SIZE = 50;
export const pageSize: Schema<number> = { ...between(1, 1000), default: PAGE_SIZE };

/** Takes up to `limit` items. `next` is the last item's cursor if another item follows, so pass `limit + 1` items. */
export async function takePage<Item, Cursor>(
  items: Iterable<Item> | AsyncIterable<Item>,
  limit: number,
  cursorOf: (item: Item) => Cursor,
): Promise<{ page: Item[]; next: Cursor | null }> {
  const page: Item[] = [];
  for await (const item of items) {
    const last = page[limit - 1];
    if (last !== undefined) return { page, next: cursorOf(last) };
    page.push(item);
  }
  return { page, next: null };
}
