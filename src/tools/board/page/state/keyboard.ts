export const KEYS = [
  ["↑ ↓ ← →", "Move between cards"],
  ["Enter", "Open the card"],
  ["x", "Select it"],
  ["a", "Approve it"],
  ["r", "Reject it"],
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
  if (!card) return shown(document, ".column.check .card")[0] ?? shown(document, ".card")[0];
  const columns = shown(document, ".column")
    .map((column) => shown(column, ".card"))
    .filter((cards) => cards.length > 0);
  const column = columns.findIndex((cards) => cards.includes(card));
  const cards = columns[column + across] ?? [];
  return cards[Math.min((columns[column]?.indexOf(card) ?? 0) + down, cards.length - 1)];
}

/** A key presses the control that says so in `aria-keyshortcuts`, on the card in focus or else in the header. */
function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
  if (target.closest("dialog, input[type=search]")) return;
  const card = target.closest<HTMLElement>(".card");
  const move = MOVES[key];
  // Outside a card, up and down still scroll.
  if (move && (card || move[0] !== 0)) {
    event.preventDefault();
    neighbour(card, move)?.querySelector<HTMLElement>(".title")?.focus();
    return;
  }
  const selector = `[aria-keyshortcuts="${CSS.escape(key)}"]`;
  const control = card?.querySelector<HTMLElement>(selector) ?? document.querySelector<HTMLElement>(`.top ${selector}`);
  if (!control || event.repeat) return;
  event.preventDefault();
  control.focus();
  control.click();
}

/** Shortcuts, and focus that follows a card when an update redraws or moves it. */
export function listenToKeys(): void {
  let last: { element: Element; card?: string } | undefined;
  addEventListener("keydown", onKey);
  addEventListener("focusin", ({ target }) => {
    if (!(target instanceof Element) || target.closest("dialog")) return;
    last = { element: target, card: target.closest(".card")?.id };
  });
  new MutationObserver(() => {
    if (!last || last.element.isConnected || document.activeElement !== document.body) return;
    const [title] = last.card ? shown(document, `#${last.card} .title`) : [];
    (title ?? document.querySelector("main"))?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
