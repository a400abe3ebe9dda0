import { useAnswer } from "../api";
import { number } from "../format";
import { Await } from "../parts/Await";
import { Card, Heading, Stats } from "../parts/Layout";
import { go, href, type Route } from "../router";
import type { GcView } from "../types/explorer";
import { Charts } from "./timeline/Charts";
import { Linked, linkedPoint, runAskedBy } from "./timeline/Linked";

function RunChoice({ gc }: { gc: GcView }) {
  if (gc.all_runs === 1) return <span class="muted">{gc.file}</span>;
  return (
    <>
      <select aria-label="Run" value={gc.run} onChange={(event) => go(href("gc", { run: event.currentTarget.value }))}>
        {gc.runs.map(({ number, label }) => (
          <option key={number} value={number}>
            {label}
          </option>
        ))}
      </select>
      <span class="muted">
        {gc.runs.length < gc.all_runs && `lists ${gc.runs.length} `}of {number(gc.all_runs)} runs
      </span>
    </>
  );
}

function Run({ gc, args }: { gc: GcView; args: Route["args"] }) {
  const linked = linkedPoint(gc, args);
  return (
    <>
      {gc.warning && <p class="callout warning">{gc.warning}</p>}
      {gc.distress && <p class="callout danger">{gc.distress}</p>}
      <Linked gc={gc} point={linked} args={args} />
      <Charts key={gc.run} gc={gc} linked={linked} args={args} />
      <Card title="The whole run">
        <Stats of={gc.figures.map(({ label, value }) => [label, value])} />
      </Card>
    </>
  );
}

export function Timeline({ args }: Route) {
  const asked = useAnswer("gc", runAskedBy(args));
  const gc = asked.value ?? asked.stale;
  return (
    <>
      <Heading title="GC timeline" about="To zoom, drag across a chart, pinch it, or press + and -.">
        {asked.error === undefined ? gc && <RunChoice gc={gc} /> : <a href={href("gc")}>Show the main run</a>}
      </Heading>
      <Await asked={asked} doing="Charting the log">
        {(run) => <Run gc={run} args={args} />}
      </Await>
    </>
  );
}
