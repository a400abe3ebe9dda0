import { useMemo } from "preact/hooks";
import { areaName } from "../parts/AreaMap";
import { Blocks } from "../parts/Blocks";
import { Chart, type Plot, type Series } from "../parts/Chart";
import { Card } from "../parts/Layout";
import type { SimulationView } from "../types/explorer";
import type { Series as AreaSeries } from "../types/sim";

const heapParts: Record<string, string> = { eden: "array", survivors: "library", "old-generation": "application" };

function plotOf(one: AreaSeries, { timeline, headline }: SimulationView): Plot {
  const colour = one.area === headline.fails ? "danger" : "accent";
  const series: Series[] = [{ label: "Used", colour, look: "area", values: one.used }];
  if (one.reachable) series.push({ label: "Reachable", colour: "ink", look: "dashes", values: one.reachable });
  for (const part of one.area === "heap" ? timeline.series : []) {
    const colour = heapParts[part.area];
    if (colour) series.push({ label: areaName(part.area), colour, look: "line", values: part.used });
  }
  // A limit far above would flatten the rest.
  const near = one.limit > 0 && one.limit < 20 * Math.max(...one.used);
  return {
    xs: timeline.seconds,
    xUnit: "seconds",
    yUnit: one.area === "threads" ? "count" : "bytes",
    series,
    marks: near ? [{ label: "Limit", colour: "muted", y: one.limit, dashed: true }] : [],
  };
}

function Run({ simulation }: { simulation: SimulationView }) {
  const { page, headline, timeline } = simulation;
  const failed = headline.fails;
  const plots = useMemo(() => {
    const telling = ({ area, used }: AreaSeries) =>
      area === failed || area === "heap" || (!heapParts[area] && Math.max(...used) > 1.2 * Math.min(...used));
    return timeline.series
      .filter(telling)
      .toSorted((a, b) => Number(b.area === failed) - Number(a.area === failed))
      .map((one) => ({
        name: one.area === "container" ? "RAM of the process" : areaName(one.area),
        plot: plotOf(one, simulation),
      }));
  }, [simulation, timeline, failed]);
  return (
    <>
      <p class={`callout ${headline.tone}`}>{headline.text}</p>
      {plots.map(({ name, plot }, i) => (
        <div key={name}>
          <h3>{name}</h3>
          <Chart plot={plot} height={i === 0 ? 220 : 140} about={`${name} over time`} />
        </div>
      ))}
      <Blocks blocks={page.blocks} />
    </>
  );
}

export function Simulated({ simulation }: { simulation: SimulationView | undefined }) {
  return (
    <div class="stack" data-part="simulation">
      <Card title="Simulation">
        {simulation ? <Run simulation={simulation} /> : <p class="callout danger">The JVM does not start. The plan says why.</p>}
      </Card>
    </div>
  );
}
