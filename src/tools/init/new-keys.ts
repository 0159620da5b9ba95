/** GitHub has these keys, and the workflow linters that we try do not all know them yet. */
const NEW_KEYS = ["cache-mode", "queue"];

/** A team that lints its workflows would otherwise learn of them from a red pull request. */
export function newKeysIn(workflows: string[]): string[] {
  const keys = NEW_KEYS.filter((key) => workflows.some((text) => new RegExp(`^ *${key}:`, "m").test(text)));
  if (keys.length === 0) return [];
  const named = keys.map((key) => `"${key}:"`).join(" or ");
  return [
    `actionlint 1.7.12 does not know ${named} in our workflows, though GitHub does. If you use it, pass -ignore 'unexpected key "(${keys.join("|")})"'.`,
  ];
}
