/**
 * Gives a function that wraps an object so that `{ ...object }`, rest patterns and `Object.keys` find its `members`.
 * They are getters of its class, which those overlook. Own getters would cost more to define than a record's whole step.
 */
export function spreadable(members: readonly string[]): <T extends object>(object: T) => T {
  const handler: ProxyHandler<Record<string | symbol, unknown>> = {
    get: (object, key) => object[key],
    set: (object, key, value) => Reflect.set(object, key, value),
    ownKeys: (object) => [...new Set([...members, ...Reflect.ownKeys(object)])],
    getOwnPropertyDescriptor: (object, key) =>
      Reflect.getOwnPropertyDescriptor(object, key) ??
      (members.includes(key as string) ? { get: () => object[key], enumerable: true, configurable: true } : undefined),
  };
  return (object) => new Proxy(object, handler as ProxyHandler<typeof object>);
}
