import { useLayoutEffect, useRef } from "preact/hooks";
import { available, incident, useAnswer } from "../api";
import { number, plural } from "../format";
import { areaName } from "../parts/AreaMap";
import { Await } from "../parts/Await";
import { Blocks, Facts } from "../parts/Blocks";
import { Card, Heading } from "../parts/Layout";
import { count, href, type Route } from "../router";
import type { FileList, FileView, Trace } from "../types/explorer";

function Frames({ trace }: { trace: Trace }) {
  if (trace.depth === 0) return <p class="note">The file has no stack trace for it.</p>;
  if (trace.frames.length === 0) return <p class="note">Its {plural(trace.depth, "frame")} are not in the saved report.</p>;
  return (
    <ol class="trace">
      {trace.frames.map(({ text, own, skipped }, i) => (
        <li key={i} class={own ? "own" : undefined}>
          {skipped && <p class="note">{plural(skipped, "more frame")}</p>}
          <code>{text}</code>
        </li>
      ))}
    </ol>
  );
}

function TraceEntry({ trace, isOpen, isCited }: { trace: Trace; isOpen: boolean; isCited: boolean }) {
  const element = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    if (isCited) element.current?.querySelector("summary")?.scrollIntoView({ block: "nearest" });
  }, [isCited]);
  const details = [
    trace.line > 0 && `line ${trace.line}`,
    trace.time,
    trace.thread && `thread "${trace.thread}"`,
    trace.area && trace.area !== "unknown" && areaName(trace.area),
  ];
  return (
    <details ref={element} class="failure" open={isOpen} aria-current={isCited}>
      <summary>
        <strong>{trace.message}</strong>
        <small>{details.filter(Boolean).join(" · ")}</small>
      </summary>
      <Frames trace={trace} />
    </details>
  );
}

function Traces({ file: { traces, failures, unlisted }, line }: { file: FileView; line: number }) {
  if (traces.length === 0) return null;
  const cited = traces.findIndex((trace) => trace.line === line);
  const open = cited >= 0 ? cited : traces.findIndex((trace) => trace.depth > 0);
  const listed = unlisted > 0 && `${number(failures - unlisted)} of ${plural(failures, "failure")} are listed`;
  return (
    <Card title="Failures and warnings" aside={listed}>
      {traces.map((trace, i) => (
        <TraceEntry key={i} trace={trace} isOpen={i === open} isCited={i === cited} />
      ))}
      {listed && <p class="note">Repeats of one message, and failures after the first 200, are only counted.</p>}
    </Card>
  );
}

/** What the verdict takes from the line that the reader came for. */
function Cited({ file, line }: { file: FileView; line: number }) {
  const proof = href("evidence", { file: file.number, line }).slice(2);
  const claims = incident?.claims.filter((claim) => claim.proof === proof) ?? [];
  if (claims.length === 0) return null;
  return (
    <Card title={`What the verdict takes from ${line > 0 ? `line ${line}` : "this file"}`}>
      <Facts facts={claims} />
    </Card>
  );
}

function Chosen({ file, line }: { file: number; line: number }) {
  return (
    <Await asked={useAnswer("file", { file })} doing="Listing the facts" keep>
      {(view) => (
        <>
          <Cited file={view} line={line} />
          <Traces key={view.number} file={view} line={line} />
          {view.pages.map((page, i) => (
            <Card key={i} title={page.title} aside={view.name}>
              <div class="wide-labels columns">
                <Blocks blocks={page.blocks} />
              </div>
            </Card>
          ))}
        </>
      )}
    </Await>
  );
}

function Files({ files, total, args }: FileList & Pick<Route, "args">) {
  const chosen = count(args.file) || (files[0]?.number ?? 0);
  return (
    <div class="with-files">
      <Card flush title={files.length < total ? `${number(files.length)} of ${plural(total, "file")}` : plural(total, "file")}>
        <ul class="roster">
          {files.map(({ number: file, name, process, kind, failures }) => (
            <li key={file}>
              <a href={available("file", { file }) ? href("evidence", { file }) : undefined} aria-current={file === chosen}>
                <strong title={name}>{name}</strong>
                <small>{[kind, process, failures > 0 && plural(failures, "failure")].filter(Boolean).join(" · ")}</small>
              </a>
            </li>
          ))}
        </ul>
      </Card>
      <Chosen file={chosen} line={count(args.line)} />
    </div>
  );
}

export function Evidence({ args }: Route) {
  return (
    <>
      <Heading title="Logs and reports" about="The failures and the figures that were found in each file." />
      <Await asked={useAnswer("evidence")} doing="Listing the files">
        {(list) => <Files {...list} args={args} />}
      </Await>
    </>
  );
}
