// npm run simulate. See docs/simulation.md.
import { Command, InvalidArgumentError } from "commander";
import { plantFaults } from "./plant-faults.ts";
import { play } from "./play.ts";
import { tooRare } from "./simulate.ts";
import { simulateOnAllCores } from "./workers.ts";

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

async function run(count: number, seed: number): Promise<boolean> {
  const started = performance.now();
  const onProgress = (done: number) => done % 10_000 === 0 && console.log(`${done} histories`);
  const tally = await simulateOnAllCores(import.meta.dirname, { count, seed, shrink: true, onProgress });
  if (tally.failure) {
    console.log(`${tally.failure.message}\n\nTo see each event and write:\n`);
    console.log(`node test/simulation/main.ts --replay '${JSON.stringify(tally.failure.history)}'`);
    return false;
  }
  for (const [state, times] of Object.entries(tally.reached).sort(([a], [b]) => a.localeCompare(b))) {
    console.log(`${String(times).padStart(8)}  ${state}`);
  }
  const seconds = Math.round((performance.now() - started) / 1000);
  console.log(`${tally.histories} histories hold (seed ${seed}, ${seconds} s).`);
  const rare = tooRare(tally);
  if (rare.length > 0) console.log(`But too few reached: ${rare.join("; ")}. Adjust the weights in history.ts.`);
  return rare.length === 0;
}

const { count, seed, faults, replay } = new Command("simulate")
  .option("--count <number>", "how many histories (with --faults: at most, for each)", wholeNumber, 100_000)
  .option("--seed <number>", "which histories", wholeNumber, 1)
  .option("--faults [names...]", "plant faults in a copy of the gate, one at a time, and say which are caught")
  .option("--replay <json>", "play one history, and print what happens")
  .parse()
  .opts();

if (replay) await play(JSON.parse(replay), console.log);
else if (faults) process.exitCode = (await plantFaults(faults === true ? [] : faults, count, seed)) ? 0 : 1;
else process.exitCode = (await run(count, seed)) ? 0 : 1;
