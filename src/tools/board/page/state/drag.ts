import { signal } from "@preact/signals";
import type { Card } from "../../board.ts";
import { approve, isSelected, reject, selected } from "./decisions.ts";

/** Less movement than this is a click. */
const THRESHOLD_PX = 6;

export const drag = signal<{ cards: Card[]; x: number; y: number; over: ReturnType<typeof targetAt> } | null>(null);

function targetAt({ clientX, clientY }: PointerEvent) {
  const name = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-drop]")?.dataset.drop;
  return name === "approve" || name === "reject" ? name : null;
}

/** A mouse drags from anywhere on a card. A finger must take the grip, or it could not scroll. */
function mayStart({ target, button, pointerType }: PointerEvent): boolean {
  if (button !== 0 || !(target instanceof Element)) return false;
  return pointerType === "mouse" ? !target.closest("input, .button") : target.closest(".grip") !== null;
}

/** Dragging by pointer events, since HTML's own does not work by touch. A selected card takes the others along. */
export function startDrag(down: PointerEvent, card: Card): void {
  if (!mayStart(down)) return;
  const cards = isSelected(card) ? selected.value.filter(({ head }) => head) : [card];
  const listening = new AbortController();
  const options = { signal: listening.signal };

  const move = (event: PointerEvent) => {
    if (drag.value || Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > THRESHOLD_PX)
      drag.value = { cards, x: event.clientX, y: event.clientY, over: targetAt(event) };
  };
  const stop = () => {
    listening.abort();
    drag.value = null;
  };
  const release = (event: PointerEvent) => {
    const target = drag.value && targetAt(event);
    stop();
    // The click that ends a drag would count as one outside a dialog that is already open, and close it.
    if (target) setTimeout(() => ({ approve, reject })[target](cards));
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", stop, options);
  for (const native of ["selectstart", "dragstart"])
    addEventListener(native, (event) => event.preventDefault(), options);
  addEventListener("keydown", ({ key }) => key === "Escape" && stop(), options);
}
