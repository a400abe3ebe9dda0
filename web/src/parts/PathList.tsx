import { percent } from "../format";
import type { Paths } from "../types/inspect";
import { Bar, Empty } from "./Layout";
import { Trail } from "./Trail";

export function PathList({ paths: { paths, objects = 0, weak }, empty }: { paths: Paths; empty: string }) {
  if (paths.length === 0) return <Empty>{empty}</Empty>;
  return (
    <div class="paths">
      {weak && <p class="callout">Only weak or soft references lead here, so the collector may free it.</p>}
      {paths.map((path, i) => (
        <div key={i} class="holder">
          {path.holder && (
            <h3>
              Its holder <small>from the most lasting root, as a verdict finds it</small>
            </h3>
          )}
          {paths[i - 1]?.holder && (
            <h3>
              Other paths <small>the shortest through each referrer</small>
            </h3>
          )}
          {path.objects !== undefined && (
            <p class="weight">
              <Bar part={path.objects} whole={objects} />
              <strong>{percent(path.objects, objects)} of the instances, such as this one</strong>
            </p>
          )}
          <Trail steps={path.steps} />
        </div>
      ))}
    </div>
  );
}
