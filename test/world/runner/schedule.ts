import { CronExpressionParser } from "cron-parser";

function cronsOf(repository) {
  const workflows = repository.actions.workflows().filter(({ state }) => state === "active");
  const crons = new Set(workflows.flatMap(({ triggers }) => triggers.schedule ?? []).map(({ cron }) => cron));
  return [...crons].map((cron) => ({ repository, cron }));
}

/** The first `time` after `since` at which `crons` fall due, or Infinity. */
export function nextDue(github, since) {
  const timeOf = ({ cron }) => CronExpressionParser.parse(cron, { currentDate: since, tz: "UTC" }).next().getTime();
  const byTime = Map.groupBy([...github.repositories.values()].flatMap(cronsOf), timeOf);
  const time = Math.min(...byTime.keys());
  return { time, crons: byTime.get(time) };
}
