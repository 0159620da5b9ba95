/** What `work` gives, or undefined if it throws: for where a failure is only an answer, and its reason of no use. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
