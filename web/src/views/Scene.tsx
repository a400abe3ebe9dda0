// The areas of a recorded program at one step.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { plural } from "../format";
import { Card } from "../parts/Layout";
import { here, type Route } from "../router";
import type { Moment, RecordingView } from "../types/explorer";
import type { Box, FrameState, Output, ThreadState } from "../types/step";
import { Cut, HeapObject, type Marks, Values } from "./SceneValues";

function Listing({ lines, at }: { lines: [mark: number, text: string][]; at: number | undefined }) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const [box, line] = [list.current, list.current?.querySelector<HTMLElement>("[aria-current=true]")];
    if (box && line && (line.offsetTop < box.scrollTop || line.offsetTop > box.scrollTop + box.clientHeight - 40)) {
      box.scrollTop = line.offsetTop - box.clientHeight / 2;
    }
  });
  return (
    <ol class="listing" ref={list}>
      {lines.map(([mark, text]) => (
        <li key={mark} aria-current={mark === at}>
          <span>{mark}</span>
          {text}
        </li>
      ))}
    </ol>
  );
}

/** Shows its end whenever there is more. */
function Printed({ output }: { output: Output[] }) {
  const box = useRef<HTMLPreElement>(null);
  const length = output.reduce((sum, { text }) => sum + text.length, 0);
  useLayoutEffect(() => {
    if (length > 0) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [length]);
  if (length === 0) return null;
  return (
    <Card title="Output">
      <pre class="output" ref={box}>
        {output.map(({ stream, text }, i) => (
          <span key={i} data-stream={stream}>
            {text}
          </span>
        ))}
      </pre>
    </Card>
  );
}

function Frame({ frame, marks }: { frame: FrameState; marks: Marks }) {
  if (frame.omitted) return <li class="muted">{plural(frame.omitted, "more frame")}, not recorded</li>;
  return (
    <li>
      <p>
        <strong>{frame.name}</strong> <span class="muted">{frame.source && `line ${frame.line}, pc ${frame.pc}`}</span>
      </p>
      <Values values={frame.locals} marks={marks} />
    </li>
  );
}

function Stack({ thread: { id, name, status, depth, frames }, marks }: { thread: ThreadState; marks: Marks }) {
  return (
    <Card flush title={`Stack of "${name}"`} aside={`${status}, ${plural(depth, "frame")}`}>
      <ol class="frames">
        <Cut name={`stack${id}`} items={frames} most={12} noun="frame">
          {(frame, i) => <Frame key={i} frame={frame} marks={marks} />}
        </Cut>
      </ol>
    </Card>
  );
}

function Heap({ boxes, marks, internals }: { boxes: Box[]; marks: Marks; internals: boolean }) {
  const known = new Set(boxes.map(({ id }) => `#${id}`));
  const parts = boxes.flatMap(({ fields, items }) => [...fields, ...items]);
  const lacksObjects = parts.some(({ value }) => value.startsWith("#") && !known.has(value));
  const aside = (
    <>
      {plural(boxes.length, "object")} ·{" "}
      <a href={here({ internals: internals ? 0 : 1 })}>{internals ? "Hide" : "Show"} the JDK's internals</a>
    </>
  );
  return (
    <Card title="Heap" aside={aside}>
      <ul class="heap-objects">
        <Cut name="heap" items={boxes} most={60} noun="object">
          {(box) => <HeapObject key={box.id} box={box} marks={marks} />}
        </Cut>
      </ul>
      {lacksObjects && <p class="note">Some objects have only a number. A recording keeps those nearest to the variables.</p>}
    </Card>
  );
}

function Classes({ moment, marks, internals }: { moment: Moment; marks: Marks; internals: boolean }) {
  const shown = moment.classes.filter(({ own }) => own || internals);
  const hidden = moment.classes.length - shown.length;
  return (
    <Card title="Static fields and classes">
      <Values values={moment.statics} marks={marks} />
      <Values values={shown.map(({ name, step }) => ({ name, value: "", text: "", changed: step }))} marks={marks} />
      {hidden > 0 && <p class="note">and {plural(hidden, "class", "classes")} of the JDK, among its internals</p>}
    </Card>
  );
}

export function Scene({ recording, moment, args }: { recording: RecordingView; moment: Moment; args: Route["args"] }) {
  const [pointed, point] = useState<string>();
  const marks = { since: moment.moves.into[0], pointed, point };
  const internals = Boolean(args.internals);
  const frame = moment.threads.find(({ id }) => id === moment.thread)?.frames.find(({ source }) => source);
  const source = recording.sources?.find(({ name }) => name === frame?.source) ?? recording.sources?.[0];
  const code = frame && recording.methods?.[frame.method]?.code;
  const bytecode = code && (
    <Card flush title="Program counter" aside={frame.name}>
      <Listing lines={code.map(({ pc, text }) => [pc, text])} at={frame.pc} />
    </Card>
  );
  return (
    <>
      {moment.event && <p class={moment.thrown ? "callout danger" : "callout"}>{moment.event}.</p>}
      <div class="scene">
        <div class="stack">
          <Card flush title={source?.name}>
            <Listing lines={source?.lines.map((text, i) => [i + 1, text]) ?? []} at={frame?.line} />
          </Card>
          {args.bytecode && bytecode}
          <Printed output={moment.output} />
          {!args.bytecode && bytecode}
        </div>
        <div class="stack">
          {moment.threads.map((thread) => (
            <Stack key={thread.id} thread={thread} marks={marks} />
          ))}
          <Classes moment={moment} marks={marks} internals={internals} />
        </div>
        <div class="stack">
          <Heap boxes={moment.heap} marks={marks} internals={internals} />
        </div>
      </div>
    </>
  );
}
