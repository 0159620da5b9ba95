import { median } from "../measure.mjs";

/** Times each `/approve` from when its delivery is sent to when GitHub is given the green check. */
export function approvalClock(github) {
  const [sentAt, greenAt] = [new Map(), new Map()];
  github.onEvent(({ payload: { check_run, repository } }) => {
    if (check_run?.conclusion === "success")
      greenAt.set(`${repository.id} ${parseInt(check_run.external_id)}`, Date.now());
  });
  return {
    note({ payload: { comment, issue, repository } }, at) {
      const key = `${repository.id} ${issue?.number}`;
      if (comment?.body === "/approve" && !sentAt.has(key)) sentAt.set(key, at);
    },
    report(when) {
      // Another event may have had the approval read before its own delivery was sent.
      const times = [...sentAt].map(([key, at]) => greenAt.get(key) - at).filter((ms) => ms > 0);
      const p99 = times.toSorted((a, b) => a - b)[Math.ceil(times.length * 0.99) - 1];
      console.log(
        `/approve to green ${when}: median ${median(times)} ms, 99th percentile ${p99} ms, of ${times.length}`,
      );
      sentAt.clear();
    },
  };
}
