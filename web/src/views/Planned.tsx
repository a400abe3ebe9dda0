import { bytes } from "../format";
import { AreaMap, areaName } from "../parts/AreaMap";
import { Facts, Prose } from "../parts/Blocks";
import { Card } from "../parts/Layout";
import { here } from "../router";
import type { Headline, PlanView } from "../types/explorer";
import { typing } from "./typed";

function isLimited(plan: PlanView): boolean {
  return plan.limits?.container !== null;
}

function Budget({ plan }: { plan: PlanView }) {
  const { budget, uses } = plan;
  const memory = isLimited(plan) ? plan.memory : budget.total;
  const share = (size: number) => `${(100 * size) / Math.max(memory, budget.total)}%`;
  return (
    <>
      <div class="budget" role="img" aria-label={`About ${bytes(budget.total)} in all`}>
        {budget.parts.map((part, i) => (
          <span key={part.use} class={`use-${part.use}`} style={{ width: share(part.bytes) }} title={uses[i]} />
        ))}
        <b style={{ width: share(memory) }}>{isLimited(plan) ? `limit ${bytes(memory)}` : `~${bytes(memory)} in all`}</b>
      </div>
      <ul class="legend">
        {budget.parts.map((part, i) => (
          <li key={part.use} class={`use-${part.use}`}>
            {uses[i]} <b>{(part.estimated ? "~" : "") + bytes(part.bytes)}</b>
          </li>
        ))}
        {isLimited(plan) && (
          <li class={budget.headroom < 0 ? "danger" : "headroom"}>
            {budget.headroom < 0 ? "over the limit" : plan.rest} <b>~{bytes(Math.abs(budget.headroom))}</b>
          </li>
        )}
      </ul>
    </>
  );
}

function Edits({ add, change, remove }: PlanView["recommended"]) {
  const edits = [
    { label: "Add", lines: add.length > 0 ? [add.join(" ")] : [], command: true },
    { label: "Change", lines: change.map(({ text, to }) => `${text} to ${to}`) },
    { label: "Remove", lines: remove.map(({ text }) => text) },
  ].filter(({ lines }) => lines.length > 0);
  const keep = edits.length > 0 ? "All other flags, as they are." : "All flags, as they are.";
  return <Facts facts={[...edits, { label: "Keep", lines: [keep] }]} />;
}

function Callout({ text, tone }: Headline) {
  return (
    <p class={`callout ${tone}`}>
      <Prose text={text} />
    </p>
  );
}

function Limits({ plan }: { plan: PlanView }) {
  const upTo = (limit: number | null | undefined) => (typeof limit === "number" ? `up to ${bytes(limit)}` : "no limit");
  const limits = plan.areas.map(({ area, limit, set_by }) => [
    area,
    <span key={area} title={set_by ?? "The default"}>
      {upTo(limit)}
    </span>,
  ]);
  const notes = { container: upTo(plan.limits?.container), ...Object.fromEntries(limits) };
  return <AreaMap compact failed={plan.headline.fails} failure="fails first" notes={notes} jdk={plan.jdk} />;
}

function Recommended({ plan: { recommended, advised, blamed, memory } }: { plan: PlanView }) {
  if (!advised) return <Callout text={recommended.caveat ?? ""} tone="warning" />;
  const limit = bytes(recommended.memory);
  const room = blamed ? `for a limit of ${limit}` : `~${bytes(recommended.headroom)} of headroom in ${limit}`;
  const settings = { flags: advised, memory: `${Math.ceil(recommended.memory / 2 ** 20)}m` };
  return (
    <Card title={recommended.memory > memory ? "Flags for a higher limit" : "Flags for this limit"} aside={room}>
      {recommended.caveat && <Callout text={recommended.caveat} tone="warning" />}
      <Edits {...recommended} />
      <p>
        <a class="button" href={here(typing(settings))}>
          Try these
        </a>
      </p>
    </Card>
  );
}

function Remarks({ plan: { warnings, assumed } }: { plan: PlanView }) {
  return (
    <>
      {warnings.map(({ flag, problem, fix }, i) => (
        <Callout key={i} text={`${flag ? `${flag}: ` : ""}${problem} ${fix}`} tone="warning" />
      ))}
      {assumed.length > 0 && <p class="note">{assumed.join(" ")}</p>}
    </>
  );
}

export function Planned({ plan }: { plan: PlanView }) {
  const { headline, of_incident, if_it_grows } = plan;
  if (!plan.starts) {
    return (
      <div class="stack" data-part="plan">
        <Card title="Plan">
          <Callout {...headline} />
          <Remarks plan={plan} />
        </Card>
      </div>
    );
  }
  return (
    <div class="stack" data-part="plan">
      <Card title="Plan" aside={`${plan.collector} collector; ~ marks an estimate`}>
        {of_incident && <Callout {...of_incident} />}
        <Callout {...headline} />
        <Budget plan={plan} />
        <Limits plan={plan} />
        <Remarks plan={plan} />
      </Card>
      {isLimited(plan) ? (
        <>
          <Recommended plan={plan} />
          {if_it_grows.length > 0 && (
            <Card title="If another area keeps growing">
              <div class="wide-labels">
                <Facts facts={if_it_grows.map(({ area, summary }) => ({ label: areaName(area), lines: [summary] }))} />
              </div>
            </Card>
          )}
        </>
      ) : (
        <p class="note">Give the memory limit to get flags for it.</p>
      )}
    </div>
  );
}
