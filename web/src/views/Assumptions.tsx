import { Prose } from "../parts/Blocks";
import { Card } from "../parts/Layout";
import { adjust, go, here, href, type Route } from "../router";
import type { Field, Model, Trial } from "../types/explorer";
import { onType, typed, typing } from "./typed";

const examples: Record<string, Route["args"]> = {
  "No flags": { program: "service", empty: "flags" },
  "A heap as large as the container": { program: "service", memory: "1g", flags: "-Xmx1g" },
  "Large stacks": { program: "stack-recursion", flags: "-Xss8m" },
  "A class loader leak": { program: "loader-leak", flags: "-XX:MaxMetaspaceSize=96m" },
  "Past compressed references": { program: "service", memory: "64g", flags: "-Xmx32g" },
  "JDK 7 and PermGen": { program: "loader-leak", jdk: "7", flags: "-Xmx512m -XX:MaxPermSize=64m" },
};

interface Props {
  model: Model;
  args: Route["args"];
  /** The latest answer, which says what an empty field stands for. */
  trial: Trial | undefined;
}

function Setting({ field, model, args, trial }: Props & { field: Field }) {
  const { name, label, start } = field;
  const value = typed(args, name) ?? start;
  const changedTo = value === "" ? "default" : "yours";
  const source = value === start ? field.source : changedTo;
  const jdks = Array.from({ length: model.newest_jdk - model.oldest_jdk + 1 }, (_, i) => model.newest_jdk - i);
  const id = `setting-${name}`;
  return (
    <div class="setting" data-setting={name}>
      <label for={id}>
        {label} <small data-source={source}>{source}</small>
      </label>
      {name === "jdk" ? (
        <select id={id} name={name} value={value} onChange={onType(name)}>
          {jdks.map((jdk) => (
            <option key={jdk}>{jdk}</option>
          ))}
        </select>
      ) : (
        <input
          id={id}
          name={name}
          value={value}
          placeholder={trial?.in_effect?.[name]}
          aria-invalid={trial?.problem?.field === name}
          spellcheck={false}
          autocomplete="off"
          autocapitalize="off"
          onInput={onType(name)}
        />
      )}
    </div>
  );
}

function ProgramChoice({ model, args }: Props) {
  const choose = (program: string) => go(here({ program, ...typing({ workload: undefined }) }));
  return (
    <div class="setting" data-setting="program">
      <label for="setting-program">Program</label>
      <select
        id="setting-program"
        name="program"
        value={model.programs.find(({ name }) => name === args.program)?.name ?? model.program.name}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        {model.programs.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </div>
  );
}

function Workload({ model, args, trial }: Props) {
  const own = typed(args, "workload");
  return (
    <details open={args.show === "workload"} onToggle={(event) => adjust({ show: event.currentTarget.open ? "workload" : "" })}>
      <summary>{own === undefined ? model.program.shows : "Your own workload"}</summary>
      <textarea
        name="workload"
        aria-label="Workload"
        aria-invalid={trial?.problem?.field === "workload"}
        rows={10}
        spellcheck={false}
        value={own ?? trial?.workload ?? ""}
        onInput={onType("workload")}
      />
    </details>
  );
}

/** The form: the one set of assumptions that the plan and the simulation share. */
export function Assumptions(props: Props) {
  const { model, args, trial } = props;
  const changed = [...model.fields.map(({ name }) => name), "workload"].some((name) => typed(args, name) !== undefined);
  const reset = changed && <a href={href("flags", { program: args.program })}>{model.reset}</a>;
  return (
    <Card title="Assumptions" aside={reset}>
      <div class="settings">
        <ProgramChoice {...props} />
        {model.fields.map((field) => (
          <Setting key={field.name} field={field} {...props} />
        ))}
      </div>
      {trial?.problem && (
        <p class="callout danger" role="alert">
          {trial.problem.message}
        </p>
      )}
      <Workload {...props} />
      {trial && trial.also.length > 0 && (
        <p class="note" data-part="also">
          <Prose text={trial.also.join(" ")} />
        </p>
      )}
      <p class="tools">
        <span class="muted">Try</span>
        {Object.entries(examples).map(([name, example]) => (
          <a key={name} class="chip" href={href("flags", example)}>
            {name}
          </a>
        ))}
      </p>
    </Card>
  );
}
