import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { available, pageRows, saved, useAnswer } from "../api";
import { bytes, matches, number, plural, shortFrame } from "../format";
import { Await } from "../parts/Await";
import { HiddenValues } from "../parts/HiddenValues";
import { Card, Empty, Heading, Search } from "../parts/Layout";
import { LinkTo } from "../parts/Names";
import { Pager } from "../parts/Pager";
import { count, here, type Route } from "../router";
import type { BriefThread, Roster, Sized } from "../types/inspect";
import { Stack } from "./Stack";

function nameOf({ name, address }: Partial<Sized>): string {
  return name || (address ? `unnamed, at ${address}` : "lost from the dump");
}

function State({ of }: { of: string | undefined }) {
  return of ? <span class={`state ${of.toLowerCase()}`}>{of}</span> : null;
}

function Chosen({ n, search }: { n: number; search: string }) {
  return (
    <Await asked={useAnswer("thread", { n })} keep>
      {(thread) => (
        <Card
          flush
          title={
            <>
              <LinkTo view="object" at={thread.address}>
                {nameOf(thread)}
              </LinkTo>{" "}
              <State of={thread.state} /> {thread.failed && <span class="badge">ran out of memory</span>}
            </>
          }
          aside={thread.retained !== undefined && `retains ${bytes(thread.retained)}`}
        >
          <Stack thread={thread} search={search} />
        </Card>
      )}
    </Await>
  );
}

interface Found {
  /** The thread's position in the roster. */
  n: number;
  thread: BriefThread;
  /** The frame to show: one that has the search's text, if any does. */
  frame: string | undefined;
}

/** Searches the names, the states and every frame. */
function findThreads({ threads, stacks, frames }: Roster, search: string): Found[] {
  const matchingFrames = frames.map((frame) => (matches(frame, search) ? frame : undefined));
  const inStacks = stacks.map((stack) => stack.map((frame) => matchingFrames[frame]).find(Boolean));
  return threads.flatMap((thread, n) => {
    if ([thread.name, thread.state, thread.at].some((text) => matches(text, search))) return { n, thread, frame: thread.at };
    const frame = inStacks[thread.stack];
    return frame ? { n, thread, frame } : [];
  });
}

/** The thread that the URL chooses by its position or its name, or else the first. */
function chosenIn(found: Found[], { n, name, q }: Route["args"]): Found | undefined {
  const isMeant = (one: Found) => (n === undefined ? [one.thread.name, one.thread.known_as].includes(name) : one.n === count(n));
  if (n === undefined && name === undefined) return found[0];
  return found.find(isMeant) ?? (q ? found[0] : undefined);
}

function Line({ found: { n, thread, frame }, from, chosen }: { found: Found; from: number; chosen: boolean }) {
  const link = available("thread", { n }) ? here({ n: String(n), name: "", frames: 0, from: String(from) }) : undefined;
  return (
    <li>
      <a href={link} aria-current={chosen}>
        <strong>
          {thread.failed && <span class="badge">failed</span>} {nameOf(thread)}
        </strong>
        <span class="muted">{thread.retained !== undefined && bytes(thread.retained)}</span>
        <small>
          <State of={thread.state} /> {frame ? shortFrame(frame) : "no Java frames"}
        </small>
      </a>
    </li>
  );
}

function nothingChosen(roster: Roster, { name, q }: Route["args"]): string {
  if (q || name === undefined) return "No thread matches.";
  if (saved && roster.threads.length < roster.total) return `The saved report has no thread named "${name}".`;
  return `The dump has no thread named "${name}". It may have ended before the dump was written.`;
}

function Lists({ roster, args }: { roster: Roster; args: Route["args"] }) {
  const search = args.q ?? "";
  const found = useMemo(() => findThreads(roster, search), [roster, search]);
  const chosen = chosenIn(found, args);
  const pageOfChosen = chosen ? Math.floor(found.indexOf(chosen) / pageRows) * pageRows : 0;
  const from = args.from === undefined ? pageOfChosen : count(args.from);
  const list = useRef<HTMLUListElement>(null);
  // Only the list scrolls to the chosen line, and not the page.
  useLayoutEffect(() => {
    const line = chosen && list.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (!list.current || !line) return;
    const below = line.offsetTop - list.current.scrollTop;
    if (below < 0 || below + line.offsetHeight > list.current.clientHeight) list.current.scrollTop = line.offsetTop;
  }, [chosen]);
  const { total } = roster;
  return (
    <div class="with-list">
      <Card flush title={found.length < total ? `${number(found.length)} of ${number(total)}` : plural(total, "thread")}>
        <ul class="roster" ref={list}>
          {found.slice(from, from + pageRows).map((one) => (
            <Line key={one.n} found={one} from={from} chosen={one === chosen} />
          ))}
        </ul>
        <Pager from={from} total={found.length} />
      </Card>
      {chosen ? <Chosen n={chosen.n} search={search} /> : <Empty>{nothingChosen(roster, args)}</Empty>}
    </div>
  );
}

export function Threads({ args }: Route) {
  return (
    <>
      <Heading title="Threads" about="Each stack with the objects that its local variables refer to, and what those retain.">
        <Search label="Name, state or any frame" value={args.q ?? ""} />
      </Heading>
      <Await asked={useAnswer("threads")}>{(roster) => <Lists roster={roster} args={args} />}</Await>
      <HiddenValues />
    </>
  );
}
