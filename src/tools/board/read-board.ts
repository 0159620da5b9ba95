import type { Column } from "../../gate/pull/pull.ts";
import type { GitHub } from "../../github/api/client.ts";
import { unless } from "../../sync/host/errors.ts";
import type { Board, Card } from "./board.ts";
import { chartsOf } from "./charts.ts";
import { readLoopCards } from "./loop-cards.ts";
import { pullCard } from "./pull-card.ts";
import { type BoardPull, readPulls } from "./read-pulls.ts";

const NO_ISSUES = "Loop cards are left out, since the token cannot read issues. Give it that permission to see them.";

/** In Check, whoever has waited longest comes first. Elsewhere the newest does. */
function inColumn(cards: Card[], column: Column): Card[] {
  const waited = ({ msInCheck }: Card) => (column === "check" ? (msInCheck ?? 0) : 0);
  return cards.filter((card) => card.column === column).sort((a, b) => waited(b) - waited(a) || b.number - a.number);
}

/** Gives a function that reads the board, and from its second call on reads only what changed. */
export function boardReader(): (github: GitHub) => Promise<Board> {
  let before: BoardPull[] = [];
  return async (github) => {
    const { viewer, now, pulls } = await readPulls(github, before);
    before = pulls;
    const loops = await unless([403], readLoopCards(github));
    const cards = pulls.map((pull) => pullCard(pull, now));
    return {
      repository: `${github.repo.owner}/${github.repo.repo}`,
      viewer,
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
