import { useState } from "preact/hooks";
import type { Seen } from "../board.ts";
import type { Actions } from "./actions.ts";

/** Less movement than this is a click. */
const THRESHOLD_PX = 6;

type Target = "approve" | "reject";

export interface Drag {
  cards: Seen[];
  x: number;
  y: number;
  over: Target | null;
}

function targetAt({ clientX, clientY }: PointerEvent): Target | null {
  const name = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-drop]")?.dataset.drop;
  return name === "approve" || name === "reject" ? name : null;
}

/** A mouse drags from anywhere on a card. A finger must take the grip, or it could not scroll. */
function mayStart({ target, button, pointerType }: PointerEvent): boolean {
  if (button !== 0 || !(target instanceof Element)) return false;
  return pointerType === "mouse" ? !target.closest("input, .button") : target.closest(".grip") !== null;
}

/** Dragging by pointer events, since HTML's own does not work by touch. */
export function useDrag(drop: Pick<Actions, Target>) {
  const [drag, setDrag] = useState<Drag | null>(null);

  function start(down: PointerEvent, cards: Seen[]): void {
    if (!mayStart(down)) return;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    let moved = false;

    const move = (event: PointerEvent) => {
      moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > THRESHOLD_PX;
      if (moved) setDrag({ cards, x: event.clientX, y: event.clientY, over: targetAt(event) });
    };
    const stop = () => {
      listening.abort();
      setDrag(null);
    };
    const release = (event: PointerEvent) => {
      const target = moved && targetAt(event);
      stop();
      // The click that ends a drag would count as one outside a dialog that is already open, and close it.
      if (target) setTimeout(() => drop[target](cards));
    };
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", stop, options);
    for (const native of ["selectstart", "dragstart"])
      addEventListener(native, (event) => event.preventDefault(), options);
    addEventListener("keydown", ({ key }) => key === "Escape" && stop(), options);
  }

  return { drag, start };
}
