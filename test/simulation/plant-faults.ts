// Shows that the simulation can fail: each fault goes into a scratch copy of the source, and must be caught there.
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FAULTS, type Fault } from "./faults.ts";
import { play } from "./play.ts";
import { simulateOnAllCores } from "./workers.ts";

const ROOT = join(import.meta.dirname, "../..");

export function withFault({ name, file, right, wrong }: Fault): string {
  const parts = readFileSync(join(ROOT, file), "utf8").split(right);
  if (parts.length !== 2)
    throw new Error(`${file} no longer has this text exactly once: ${right}\nUpdate ${name} in faults.ts.`);
  return parts.join(wrong);
}

async function isCaught(fault: Fault, count: number, seed: number): Promise<boolean> {
  const copy = mkdtempSync(join(tmpdir(), "verify-cycles-fault-"));
  try {
    for (const path of ["package.json", "src", "test/simulation"])
      cpSync(join(ROOT, path), join(copy, path), { recursive: true });
    symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");
    writeFileSync(join(copy, fault.file), withFault(fault));
    const { histories, failure } = await simulateOnAllCores(join(copy, "test/simulation"), {
      count,
      seed,
      shrink: false,
    });
    // The catch only counts if the true gate gets this history right; this throws if it does not.
    if (failure) await play(failure.history);
    console.log(
      `${failure ? "caught" : "MISSED"}  ${fault.name}, within ${histories}. ${failure?.message.slice(0, 90) ?? ""}`,
    );
    return failure !== undefined;
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

/** With no names, plants every fault. */
export async function plantFaults(names: string[], count: number, seed: number): Promise<boolean> {
  const known = FAULTS.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`${unknown} is not a fault. These are: ${known.join(", ")}.`);
  const faults = FAULTS.filter(({ name }) => names.length === 0 || names.includes(name));
  let caught = 0;
  for (const fault of faults) if (await isCaught(fault, count, seed)) caught++;
  console.log(`${caught} of ${faults.length} faults were caught.`);
  return caught === faults.length;
}
