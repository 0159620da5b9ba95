/** The fields that version 2 holds otherwise. The result is checked against the schema, so these are taken on trust. */
interface Version1 {
  facts: object | null;
  runs: { stamp: string; detail?: string }[];
  rounds: { change: string; failed: string[] }[];
  decisions: { refused?: string }[];
}

/** The stamps of `review` can only be renewed against a whole state; see `restamp.ts`. */
export function fromVersion1(data: unknown): unknown {
  const record = data as Version1;
  const last = record.rounds.at(-1);
  return {
    ...record,
    version: 2,
    oldRejections: [],
    rejectedElsewhere: [],
    failures: last?.failed.map((id) => ({ id, change: last.change })) ?? [],
    // With no key, the facts are read afresh.
    facts: record.facts && { ...record.facts, key: "", moreJudges: 0 },
    runs: record.runs.map((run) => ({
      ...run,
      key: Buffer.from(run.stamp, "base64url").toString("hex", 0, 5),
      ...(run.detail?.startsWith("script-not-found:") && { missing: run.detail.slice("script-not-found:".length) }),
    })),
    decisions: record.decisions.map(({ refused, ...decision }) =>
      refused === undefined ? decision : { ...decision, refused: { kind: "worded", text: refused } },
    ),
  };
}
