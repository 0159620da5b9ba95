export function remembered<Key, T>(make: (key: Key) => T): (key: Key) => T {
  const made = new Map<Key, T>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as T);
}
