import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { UserError } from "../../base/problem.ts";
import { clip } from "../../base/text.ts";
import { marker, readMarker } from "../pull/markers.ts";
import { type Decision, type Evidence, type PullRecord, recordSchema, VERSION } from "./record.ts";
import { fromVersion1 } from "./version-1.ts";

/** A comment holds 65,536 characters. The rest is for people. */
const RECORD_LIMIT = 40_000;
const PACK_ABOVE = 16_000;
const MOST_DECISIONS = 400;
/** Short, so that thousands fit. Two changes that share it only close the gate. */
const OLD_CHANGE_LENGTH = 6;

export function encodeRecord(record: PullRecord): string {
  const readable = marker("record", record);
  if (readable.length <= PACK_ABOVE) return readable;
  // Each cycle's id and stamp come up many times, further apart than gzip can see.
  const packed = brotliCompressSync(JSON.stringify(record), { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } });
  return marker("record", { version: record.version, brotli: packed.toString("base64") });
}

/** Null if it is damaged. */
export function decodeRecord(body: string): PullRecord | null {
  const data = readMarker(body);
  if (typeof data.version === "number" && data.version > VERSION) {
    throw new UserError("A newer verify-cycles wrote this pull request's record.", "Upgrade verify-cycles.");
  }
  try {
    const unpack = (packed: string) =>
      brotliDecompressSync(Buffer.from(packed, "base64"), { maxOutputLength: 8_000_000 });
    const stored: unknown = typeof data.brotli === "string" ? JSON.parse(unpack(data.brotli).toString()) : data;
    return recordSchema.parse(data.version === 1 ? fromVersion1(stored) : stored);
  } catch {
    return null;
  }
}

type Step = (record: PullRecord) => PullRecord;

const lessOf = ({ failures, before, ...evidence }: Evidence, max: number): Evidence => ({
  ...evidence,
  before: before && { ...before, output: before.output?.slice(-max) },
  failures: failures?.slice(0, Math.ceil(max / 200)).map((one) => ({ ...one, message: clip(one.message, max) })),
});

const shorten =
  (max: number): Step =>
  (record) => ({
    ...record,
    runs: record.runs.map((run) => ({
      ...run,
      output: run.output && run.output.slice(-max),
      evidence: run.evidence && lessOf(run.evidence, max),
    })),
    selections: record.selections.map((kept) => ({ ...kept, reason: clip(kept.reason, max) })),
    decisions: record.decisions.map((decision) => ({ ...decision, text: decision.text && clip(decision.text, max) })),
  });

/** Drops all but the newest `keep` of the decisions that `spare` picks. */
const forget =
  (keep: number, spare: (decision: Decision, record: PullRecord) => boolean): Step =>
  (record) => {
    const dropped = record.decisions.filter((decision) => spare(decision, record)).slice(0, -keep);
    const old = new Map(record.oldRejections.map(({ by, changes }) => [by, changes]));
    for (const { by, change = "" } of dropped.filter(({ kind, refused }) => kind === "reject" && !refused))
      old.set(by, [...new Set([...(old.get(by) ?? []), change.slice(0, OLD_CHANGE_LENGTH)])]);
    return {
      ...record,
      oldRejections: [...old].map(([by, changes]) => ({ by, changes })),
      decisions: record.decisions.filter((decision) => !dropped.includes(decision)),
      weighedUntil: Math.max(record.weighedUntil, ...dropped.map(({ at }) => at)),
    };
  };

const outdated = (decision: Decision, record: PullRecord) =>
  decision.change !== undefined && decision.change !== record.facts?.fingerprint && !decision.carried?.ids.length;

/** In order of what is missed least. Forgetting a signature only ever closes the gate. */
const STEPS: Step[] = [
  forget(20, ({ refused, kind }) => refused !== undefined || kind === "verify" || kind === "withdraw"),
  shorten(1000),
  forget(5, (decision, record) => decision.kind !== "reject" && outdated(decision, record)),
  (record) => ({ ...record, passes: record.passes?.filter(({ carriedTo }) => carriedTo) }),
  shorten(300),
  shorten(100),
  (record) => ({
    ...record,
    rounds: record.rounds.slice(-3),
    runs: record.runs.map((run) => ({
      ...run,
      url: undefined,
      output: undefined,
      conflict: undefined,
      evidence: undefined,
    })),
    decisions: record.decisions.map((decision) => ({
      ...decision,
      ticks: undefined,
      marks: outdated(decision, record) ? undefined : decision.marks,
    })),
  }),
  shorten(30),
  (record) => ({ ...record, selections: record.selections.map((kept) => ({ ...kept, title: "", file: "" })) }),
  forget(1, (decision) => decision.kind === "allow" && decision.refused === undefined),
  forget(10, (decision) => decision.kind === "approve"),
  forget(100, outdated),
  forget(20, (decision, record) => decision.kind === "reject" && !outdated(decision, record)),
];

/** Sheds detail until the record fits in its comment, with room for what a verdict adds to it. */
export function boundRecord(record: PullRecord): PullRecord {
  let bounded = record;
  for (const step of STEPS) {
    const essentials = { ...bounded, verdict: null, checklists: [], stays: [] };
    if (bounded.decisions.length <= MOST_DECISIONS && encodeRecord(essentials).length <= RECORD_LIMIT) break;
    bounded = step(bounded);
  }
  return bounded;
}
