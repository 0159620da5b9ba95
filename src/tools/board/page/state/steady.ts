// The board changes by itself, and a hand is slower than an eye. A column that is in use stands still, and a button
// that has come or moved all the same takes no click for a moment.
import { signal } from "@preact/signals";

/** About as long as a double click may take. */
const SETTLES_MS = 500;

const pointedAt = signal<string | undefined>(undefined);
const keyedIn = signal<string | undefined>(undefined);

export const isInUse = (column: string): boolean => pointedAt.value === column || keyedIn.value === column;

const columnOf = (target: EventTarget | null) =>
  target instanceof Element ? target.closest<HTMLElement>("[data-column]")?.dataset.column : undefined;

/** Where it is laid out, which scrolling does not change. It is also new when one of the `covers` goes. */
function placeOf(button: HTMLElement, covers: number): string {
  let [x, y] = [0, 0];
  for (let box: Element | null = button; box instanceof HTMLElement; box = box.offsetParent)
    [x, y] = [x + box.offsetLeft, y + box.offsetTop];
  return [x, y, button.textContent, covers].join();
}

const places = new WeakMap<Element, { place: string; timer: number }>();

function noticeMoves(): void {
  const covers = document.querySelectorAll("dialog[open], .floating:not(:empty)").length;
  const buttons = [...document.querySelectorAll<HTMLElement>("[data-decides]")];
  for (const [button, place] of buttons.map((button) => [button, placeOf(button, covers)] as const)) {
    if (places.get(button)?.place === place) continue;
    clearTimeout(places.get(button)?.timer);
    button.ariaDisabled = "true";
    places.set(button, { place, timer: setTimeout(() => (button.ariaDisabled = null), SETTLES_MS) });
  }
}

/** A key has no `detail`, and goes by focus and not by place. */
function stopStrayClick(event: MouseEvent): void {
  const button = event.target instanceof Element && event.target.closest("[data-decides]");
  if (!button || event.detail === 0 || (event.detail === 1 && button.ariaDisabled !== "true")) return;
  event.preventDefault();
  event.stopPropagation();
}

export function keepSteady(): void {
  const point = ({ target }: Event) => (pointedAt.value = columnOf(target));
  addEventListener("pointermove", point);
  addEventListener("pointerdown", (event) => {
    point(event);
    keyedIn.value = undefined;
  });
  document.documentElement.addEventListener("mouseleave", () => (pointedAt.value = undefined));
  addEventListener("keyup", () => {
    if (!document.querySelector("dialog[open]")) keyedIn.value = columnOf(document.activeElement);
  });
  addEventListener("click", stopStrayClick, { capture: true });
  const changes = {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["style", "open", "data-current"],
  };
  new MutationObserver(noticeMoves).observe(document.body, changes);
}
