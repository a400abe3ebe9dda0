import { useEffect, useState } from "preact/hooks";
import { givenRecording, messageOf, request, useAnswer } from "../api";
import { number } from "../format";
import { useKeys } from "../hooks";
import { Await, Loading, Problem } from "../parts/Await";
import { Command } from "../parts/Blocks";
import { Icon, type IconName } from "../parts/Icon";
import { Card, Choices, Heading } from "../parts/Layout";
import { adjust, count, go, here, href, type Route } from "../router";
import type { Moment, RecordingView, Upload } from "../types/explorer";
import { Scene } from "./Scene";

function Controls({ moment: { step, steps, moves } }: { moment: Moment }) {
  const [playing, setPlaying] = useState(false);
  const to = (n: number) => n > 0 && adjust({ n });
  const [previous, next] = moves.into;
  useEffect(() => {
    if (!playing || next === 0) return setPlaying(false);
    const timer = setTimeout(() => adjust({ n: next }), 400);
    return () => clearTimeout(timer);
  }, [playing, next]);
  useKeys({
    ArrowLeft: () => to(previous),
    ArrowRight: () => to(next),
    ArrowUp: () => to(moves.over[0]),
    ArrowDown: () => to(moves.over[1]),
    Home: () => to(1),
    End: () => to(steps),
    p: () => setPlaying(!playing),
  });
  const button = (icon: IconName, title: string, n: number) => (
    <button type="button" title={title} disabled={n === 0 || n === step} onClick={() => to(n)}>
      <Icon name={icon} />
    </button>
  );
  const jumps = { Over: moves.over[1], Out: moves.out[1], "To a throw": moves.exception[1] };
  return (
    <div class="card player-controls">
      <div class="tools">
        {button("first", "To the start (Home)", 1)}
        {button("previous", "Back (←)", previous)}
        <button
          type="button"
          class="primary"
          title="Play or pause (p)"
          disabled={next === 0}
          onClick={() => setPlaying(!playing)}
        >
          <Icon name={playing ? "pause" : "play"} />
        </button>
        {button("next", "Forward (→)", next)}
        {button("last", "To the end (End)", steps)}
        {Object.entries(jumps).map(([name, n]) => (
          <button key={name} type="button" disabled={n === 0} onClick={() => to(n)}>
            {name}
          </button>
        ))}
        <input
          type="range"
          aria-label="Step"
          min={1}
          max={steps}
          value={step}
          onInput={(event) => to(event.currentTarget.valueAsNumber)}
        />
        <output class="number muted">
          {number(step)} of {number(steps)}
        </output>
      </div>
    </div>
  );
}

function Playing({ recording, args }: { recording: RecordingView; args: Route["args"] }) {
  const { id, n, bytecode, internals } = args;
  return (
    <Await asked={useAnswer("step", { id, n: count(n), bytecode, internals })} doing="Finding the step" keep>
      {(moment) => (
        <>
          <Controls moment={moment} />
          <Scene recording={recording} moment={moment} args={args} />
        </>
      )}
    </Await>
  );
}

export function Player({ args }: Route) {
  const [upload, setUpload] = useState<{ busy?: boolean; error?: string }>({});
  const has = Boolean(args.id) || givenRecording;
  const asked = useAnswer("recording", has ? { id: args.id } : null);
  const choose = (input: HTMLInputElement) => {
    const file = input.files?.[0];
    // So that the same file can be chosen again, and the arrow keys are the player's.
    input.value = "";
    input.blur();
    if (!file) return;
    setUpload({ busy: true });
    request("recording", { method: "POST", body: file })
      .then((response) => response.json())
      .then(({ id }: Upload) => {
        setUpload({});
        // The URL may have a step of this very recording, from before whyoom was restarted.
        if (id === args.id) asked.retry();
        else go(href("step", { id }));
      })
      .catch((cause: unknown) => setUpload({ error: `${file.name}: ${messageOf(cause)}` }));
  };
  const about = asked.value
    ? `Recorded on JDK ${asked.value.jdk}.`
    : "Walk forwards and backwards through a small program's run.";
  return (
    <>
      <Heading title={asked.value?.program ?? "Play a recording"} about={about}>
        {asked.value && (
          <Choices
            label="Go by"
            choices={[
              [here({ bytecode: 0 }), "Line", !args.bytecode],
              [here({ bytecode: 1 }), "Bytecode", Boolean(args.bytecode)],
            ]}
          />
        )}
        <label class="button">
          Choose a recording
          <input type="file" accept=".json" onChange={(event) => choose(event.currentTarget)} />
        </label>
      </Heading>
      {upload.busy && <Loading doing="Reading the recording" />}
      {upload.error !== undefined && <Problem message={upload.error} />}
      {has ? (
        <Await asked={asked} doing="Reading the recording">
          {(recording) => <Playing key={args.id} recording={recording} args={args} />}
        </Await>
      ) : (
        <Card title="Record a program first">
          <p>
            This runs it on a real JVM, and saves each thread's frames, the objects, the static fields and the classes at every
            step.
          </p>
          <Command line="whyoom step Foo.java -o foo.json" />
          <p>Then choose that file here.</p>
        </Card>
      )}
    </>
  );
}
