export function unique<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

export function keysOf<T extends object>(table: T): (keyof T)[] {
  return Object.keys(table) as (keyof T)[];
}
