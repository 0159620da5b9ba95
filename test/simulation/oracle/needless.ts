// The lower bound: a checklist that was signed stays signed while the change, its text and the terms stay the same.
import type { Shown, SimPull } from "../world/pull.ts";
import { CYCLES, configAt, cycleFile, cyclesAt } from "../world/repository.ts";
import type { World } from "../world/world.ts";

const CHECKLISTS = ["review", ...CYCLES.filter(({ boxes }) => boxes).map(({ id }) => id)];

/** All that a signature may be bound to. The causes of `review` include what is protected, and what the cycles run. */
function termsOf(id: string, { change, target, rules }: Shown): string {
  const { approval, check, protect } = configAt(rules);
  const text =
    id === "review" ? [protect, cyclesAt(rules).flatMap(({ run }) => run ?? [])] : rules.files[cycleFile(id)];
  return JSON.stringify([change, target, approval, check, text]);
}

/** The checklist that this summary asks for again, with no cause. */
export function needlessWait(world: World, pull: SimPull, earlier: Shown[], now: Shown): string | undefined {
  // A rejection in another pull request may be found at any time.
  const mayFindRejection = world.pulls.some(
    (other) => other !== pull && other.said.some(({ kind }) => kind === "reject"),
  );
  const undisturbed = now.draft
    ? []
    : earlier.filter(({ read, planned, draft }) => read >= world.unsettled && planned && !draft);
  return CHECKLISTS.find((id) => {
    if (!now.rows.has(id) || (id === "review" && mayFindRejection)) return false;
    const signed = undisturbed.filter(
      (then) => then.rows.get(id)?.icon === "✅" && termsOf(id, then) === termsOf(id, now),
    );
    if (signed.some(({ head, rules }) => head !== now.head || rules !== now.rules))
      world.reached.add("an approval that had to stay");
    return signed.length > 0 && now.rows.get(id).icon === "👀";
  });
}
