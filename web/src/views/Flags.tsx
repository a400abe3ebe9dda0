import { useAnswer } from "../api";
import { useSettled } from "../hooks";
import { Await } from "../parts/Await";
import { Heading } from "../parts/Layout";
import type { Route } from "../router";
import type { Model, Trial } from "../types/explorer";
import { Assumptions } from "./Assumptions";
import { Planned } from "./Planned";
import { Simulated } from "./Simulated";

function Outcomes({ trial: { plan, simulation } }: { trial: Trial }) {
  if (!plan) return null;
  return (
    <div class="beside even">
      <Simulated simulation={simulation} />
      <Planned plan={plan} />
    </div>
  );
}

function Bench({ model, args }: { model: Model; args: Route["args"] }) {
  const { show: _, ...settings } = args;
  const asked = useAnswer("trial", useSettled(settings));
  return (
    <>
      <Assumptions model={model} args={args} trial={asked.value ?? asked.stale} />
      <Await asked={asked} doing="Simulating" keep>
        {(trial) => <Outcomes trial={trial} />}
      </Await>
    </>
  );
}

export function Flags({ args }: Route) {
  return (
    <>
      <Heading title="Try flags" about="See how a JVM would size its areas, and how a program would fill them. No JVM runs." />
      <Await
        asked={useAnswer("model", { program: args.program, jdk: args.jdk, classes: args.classes })}
        doing="Loading the model"
        keep
      >
        {(model) => <Bench model={model} args={args} />}
      </Await>
    </>
  );
}
