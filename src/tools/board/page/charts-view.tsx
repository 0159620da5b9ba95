import { describeWait } from "../board.ts";
import type { Charts } from "../charts.ts";

/** `unit` says what is counted. */
const describeCharts = ({ medianMsInCheck, timeInCheck, iterations, failingCycles }: Charts) => [
  {
    title: "Time in Check",
    unit: `Open pull requests that got there. Median: ${describeWait(medianMsInCheck ?? 0)}.`,
    whenEmpty: "No open pull request has been in Check.",
    tone: "person",
    bars: timeInCheck,
  },
  {
    title: "Iterations",
    unit: "Open pull requests. Each rejection starts another.",
    whenEmpty: "No open pull request has a record.",
    tone: "busy",
    bars: iterations,
  },
  {
    title: "Cycles that fail most",
    unit: "Changes on which it failed, in open pull requests.",
    whenEmpty: "No cycle has failed on an open pull request.",
    tone: "bad",
    bars: failingCycles,
  },
];

/** A table whose cells are bars, so that it reads aloud as well as it looks. Every bar starts at zero. */
function drawChart({ title, unit, tone, bars, whenEmpty }: ReturnType<typeof describeCharts>[number]) {
  const most = Math.max(0, ...bars.map(({ count }) => count));
  return (
    <figure key={title} class={`chart ${tone}`} aria-label={title}>
      <figcaption>
        <h2>{title}</h2>
        <p>{most > 0 ? unit : whenEmpty}</p>
      </figcaption>
      {most > 0 && (
        <table>
          <tbody>
            {bars.map(({ label, count }) => (
              <tr key={label}>
                <th scope="row" title={label}>
                  {label}
                </th>
                <td>
                  {count > 0 && <span class="bar" style={{ width: `${(count / most) * 85}%` }} />}
                  {count}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </figure>
  );
}

export const ChartsView = ({ charts }: { charts: Charts }) => (
  <section id="charts" class="charts" aria-label="Charts">
    {describeCharts(charts).map(drawChart)}
  </section>
);
