import * as q from "../../../generated/queries.ts";
import { MINUTE, SECOND } from "../../base/duration.ts";
import type { Column } from "../../gate/pull/pull.ts";
import type { GitHub } from "../../github/api/client.ts";
import { allNodes, batched, readRepository } from "../../github/api/graphql.ts";
import { unless } from "../../sync/host/errors.ts";
import type { Board, Card } from "./board.ts";
import { chartsOf } from "./charts.ts";
import { readLoopCards } from "./loop-cards.ts";
import { type BoardPull, pullCard, readBoardPull } from "./pull-card.ts";

const NO_ISSUES = "Loop cards are left out, since the token cannot read issues. Give it that permission to see them.";

/** GitHub's clock counts whole seconds, and its replicas lag. */
const SETTLED_AFTER = 5 * SECOND;
/** In case a change leaves `updatedAt` alone. */
const KEPT_FOR = 5 * MINUTE;

/** In Check, whoever has waited longest comes first. Elsewhere the newest does. */
function inColumn(cards: Card[], column: Column): Card[] {
  const waited = ({ msInCheck }: Card) => (column === "check" ? (msInCheck ?? 0) : 0);
  return cards.filter((card) => card.column === column).sort((a, b) => waited(b) - waited(a) || b.number - a.number);
}

/** Gives a function that reads the board, and from its second call on reads only what changed. */
export function boardReader(): (github: GitHub) => Promise<Board> {
  let pulls: BoardPull[] = [];
  return async (github) => {
    let viewer = "";
    let now = 0;
    const listed = await allNodes(async (cursor) => {
      const page = await readRepository(github, q.pullUpdates(cursor));
      ({ identity: viewer, now } = page);
      return page.repository.pullRequests;
    });

    const ask = batched(github);
    const known = new Map(pulls.map((pull) => [pull.about.number, pull]));
    const readings = listed.map(async ({ number, updatedAt }) => {
      const pull = known.get(number);
      const holds = pull && pull.readAt > Date.parse(updatedAt) + SETTLED_AFTER && now - pull.readAt < KEPT_FOR;
      return holds ? pull : readBoardPull(ask, number, now);
    });
    pulls = await Promise.all(readings);

    const loops = await unless([403], readLoopCards(github));
    const cards = pulls.map((pull) => pullCard(pull, now, viewer));
    return {
      repository: `${github.repo.owner}/${github.repo.repo}`,
      viewer,
      readAt: new Date(now).toJSON(),
      columns: {
        todo: [...(loops ?? []), ...inColumn(cards, "todo")],
        doing: inColumn(cards, "doing"),
        check: inColumn(cards, "check"),
        done: inColumn(cards, "done"),
      },
      charts: chartsOf(cards),
      warnings: loops ? [] : [NO_ISSUES],
    };
  };
}
