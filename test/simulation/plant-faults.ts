// Shows that the simulation can fail: each fault goes into a scratch copy of the gate, and must be caught there.
import { withBundle } from "./bundle.ts";
import { type Edit, FAULTS, type Fault } from "./faults.ts";
import type { Tally } from "./tally.ts";
import { simulateOnAllCores } from "./workers.ts";

async function catchOf(fault: Fault, search?: Map<number, number>): Promise<Tally["failure"]> {
  return withBundle([...fault.given, fault.edit], async (bundle) => {
    const { history } = fault;
    if (!search) {
      const { play } = await import(bundle);
      return play(history).then(
        () => undefined,
        ({ message }) => ({ message, history }),
      );
    }
    for await (const { failure, histories, seed } of simulateOnAllCores(bundle, search)) {
      if (!failure) continue;
      const where = `It took ${histories} histories of seed ${seed}: ${JSON.stringify(failure.history)}`;
      return { ...failure, message: `${failure.message}\n        ${where}` };
    }
    return undefined;
  });
}

/** With no names, plants every fault. With `search`, looks through so many histories of each seed instead of the kept one. */
export async function plantFaults(names: string[], search?: Map<number, number>): Promise<boolean> {
  const known = FAULTS.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`${unknown} is not a fault. These are: ${known.join(", ")}.`);
  const faults = FAULTS.filter(({ name }) => names.length === 0 || names.includes(name));
  const load = (edits: Edit[]) => withBundle(edits, (bundle) => import(bundle));
  const trueGate = await load([]);
  let caught = 0;
  for (const fault of faults) {
    const failure = await catchOf(fault, search);
    const { play } = fault.given.length > 0 ? await load(fault.given) : trueGate;
    // The catch only counts if the true gate gets this history right.
    const alsoFails =
      failure &&
      (await play(failure.history).then(
        () => "",
        ({ message }) => `The true gate fails too: ${message}`,
      ));
    const isCaught = failure !== undefined && !alsoFails;
    console.log(`${isCaught ? "caught" : "MISSED"}  ${fault.name}. ${alsoFails || (failure?.message ?? "")}`);
    if (isCaught) caught++;
  }
  console.log(`${caught} of ${faults.length} faults were caught.`);
  return caught === faults.length;
}
