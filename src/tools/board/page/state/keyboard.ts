export const KEYS = [
  ["↑ ↓ ← →", "Move between cards"],
  ["Enter", "Open the card"],
  ["x", "Select it"],
  ["a", "Approve it"],
  ["r", "Reject it"],
  ["u", "Undo the decision"],
  ["/", "Filter"],
  ["?", "Show these keys"],
  ["Esc", "Close, or cancel a drag"],
];

const MOVES: Record<string, [columns: number, rows: number]> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

const shown = (within: ParentNode, selector: string) =>
  [...within.querySelectorAll<HTMLElement>(selector)].filter((element) => element.offsetParent !== null);

function neighbour(card: HTMLElement | null, [across, down]: [number, number]): HTMLElement | undefined {
  if (!card) return shown(document, ".column.check .slot")[0] ?? shown(document, ".slot")[0];
  const columns = shown(document, ".column")
    .map((column) => shown(column, ".slot"))
    .filter((cards) => cards.length > 0);
  const column = columns.findIndex((cards) => cards.includes(card));
  const cards = columns[column + across] ?? [];
  return cards[Math.min((columns[column]?.indexOf(card) ?? 0) + down, cards.length - 1)];
}

/** A key presses the control that says so in `aria-keyshortcuts`, on the card in focus or else around the board. */
function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
  if (document.querySelector("dialog[open]") || target.closest("input[type=search]")) return;
  const card = target.closest<HTMLElement>(".slot");
  const move = MOVES[key];
  // Outside a card, up and down still scroll.
  if (move && (card || move[0] !== 0)) {
    event.preventDefault();
    neighbour(card, move)?.querySelector<HTMLElement>(".title")?.focus();
    return;
  }
  const selector = `[aria-keyshortcuts~="${CSS.escape(key)}"]`;
  const control =
    card?.querySelector<HTMLElement>(selector) ?? document.querySelector<HTMLElement>(`:is(.top, .dock) ${selector}`);
  if (!control || event.repeat) return;
  event.preventDefault();
  if (!card?.contains(control)) control.focus();
  control.click();
}

/** Shortcuts, and focus that keeps its place in a column when an update redraws what was there. */
export function listenToKeys(): void {
  let last: { element: Element; slot: Element | null } | undefined;
  addEventListener("keydown", onKey);
  addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && !target.closest("dialog"))
      last = { element: target, slot: target.closest(".slot") };
  });
  new MutationObserver(() => {
    if (!last || last.element.isConnected || document.activeElement !== document.body) return;
    const [title] = last.slot ? shown(last.slot, ".title") : [];
    (title ?? document.querySelector("main"))?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
