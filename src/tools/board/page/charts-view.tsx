import type { Bar, Charts } from "../board.ts";
import { describeWait } from "../describe-wait.ts";

interface ChartProps {
  title: string;
  /** What is counted. */
  unit: string;
  tone: string;
  bars: Bar[];
  whenEmpty: string;
}

/** A table whose cells are bars, so that it reads aloud as well as it looks. Every bar starts at zero. */
function Chart({ title, unit, tone, bars, whenEmpty }: ChartProps) {
  const most = Math.max(0, ...bars.map(({ count }) => count));
  return (
    <figure class={`chart ${tone}`} aria-label={title}>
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

export function ChartsView({ charts }: { charts: Charts }) {
  return (
    <section id="charts" class="charts" aria-label="Charts">
      <Chart
        title="Time in Check"
        unit={`Open pull requests that got there. Median: ${describeWait(charts.medianMsInCheck ?? 0)}.`}
        whenEmpty="No open pull request has been in Check."
        tone="person"
        bars={charts.timeInCheck}
      />
      <Chart
        title="Iterations"
        unit="Open pull requests. Each rejection starts another."
        whenEmpty="No open pull request has a record."
        tone="busy"
        bars={charts.iterations}
      />
      <Chart
        title="Cycles that fail most"
        unit="Changes on which it failed, in open pull requests."
        whenEmpty="No cycle has failed on an open pull request."
        tone="bad"
        bars={charts.failingCycles}
      />
    </section>
  );
}
