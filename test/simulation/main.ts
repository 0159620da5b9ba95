// npm run simulate. See docs/simulation.md.
import { Command, InvalidArgumentError } from "commander";
import { withBundle } from "./bundle.ts";
import { plantFaults } from "./plant-faults.ts";
import { addTally, type Tally, tooRare } from "./tally.ts";
import { simulateOnAllCores } from "./workers.ts";

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

/** How many histories each seed gets. */
const spread = (count: number, seeds: number[]) =>
  new Map(seeds.map((seed, n) => [seed, Math.ceil((count - n) / seeds.length)] as const).filter(([, own]) => own > 0));

/** A seed that fails does not stop the others. */
async function run(bundle: string, counts: Map<number, number>): Promise<boolean> {
  const total: Tally = { histories: 0, reached: {} };
  for await (const { seed, ...tally } of simulateOnAllCores(bundle, counts)) {
    addTally(total, tally);
    const { histories, failure } = tally;
    if (!failure) console.log(`Seed ${seed}: ${histories} histories hold (${Math.round(process.uptime())} s so far).`);
    else {
      console.log(`Seed ${seed} FAILS within ${histories} histories. ${failure.message}\nTo see each event and write:`);
      console.log(`node test/simulation/main.ts --replay '${JSON.stringify(failure.history)}'\n`);
    }
  }
  if (total.failure) return false;
  for (const [state, times] of Object.entries(total.reached).sort(([a], [b]) => a.localeCompare(b))) {
    console.log(`${String(times).padStart(8)}  ${state}`);
  }
  const { user, system } = process.cpuUsage();
  console.log(
    `${total.histories} histories hold, at ${((user + system) / 1000 / total.histories).toFixed(1)} ms of CPU each.`,
  );
  const rare = tooRare(total);
  if (rare.length > 0) console.log(`But too few reached: ${rare.join("; ")}. Adjust the weights in history.ts.`);
  return rare.length === 0;
}

const { count, seed, faults, search, replay } = new Command("simulate")
  .option(
    "--count <number>",
    "how many histories in all (with --search: at most, for each fault)",
    wholeNumber,
    200_000,
  )
  .option("--seed <number>", "play this seed alone, and not seeds 1 to 10", wholeNumber)
  .option("--faults [names...]", "plant faults in a copy of the gate, one at a time, and say which are caught")
  .option("--search", "with --faults, look for a history that catches each, instead of playing the one that it keeps")
  .option("--replay <json>", "play one history, and print what happens")
  .parse()
  .opts();

const counts = spread(count, seed ? [seed] : SEEDS);
if (replay) await withBundle([], async (bundle) => (await import(bundle)).play(JSON.parse(replay), console.log));
else if (faults) process.exitCode = (await plantFaults(faults === true ? [] : faults, search && counts)) ? 0 : 1;
else process.exitCode = (await withBundle([], (bundle) => run(bundle, counts))) ? 0 : 1;
