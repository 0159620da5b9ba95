const MOST_ANSWERS = 20_000;

interface Known {
  answer?: unknown;
  /** By the next argument. */
  next?: Map<unknown, Known>;
}

/** The same function, which answers from memory when no argument is an object. */
export function remember(compute: (...args: unknown[]) => unknown) {
  let root: Known = {};
  let answers = 0;
  return (...args: unknown[]) => {
    if (args.some((arg) => typeof arg === "object")) return compute(...args);
    let known = root;
    for (const arg of args) {
      known.next ??= new Map();
      known = known.next.get(arg) ?? known.next.set(arg, {}).get(arg);
    }
    if (known.answer === undefined && ++answers % MOST_ANSWERS === 0) root = {};
    return (known.answer ??= compute(...args));
  };
}
