// A tree of objects that asks for each level as it is opened. The URL has the rows that were opened or closed.

import type { ComponentChildren } from "preact";
import { available, liveBytes, saved, useAnswer } from "../api";
import { bytes, number } from "../format";
import { count, current } from "../router";
import { Await, Loading, Problem } from "./Await";
import type { Branch, Row } from "./branches";
import { Icon } from "./Icon";
import { Empty, Share } from "./Layout";
import { ObjectName } from "./Names";
import { isToggled, placeBelow, toggle } from "./openRows";
import { Pager } from "./Pager";

const deepestOpenAtFirst = 8;

function indent(depth: number) {
  return { "--depth": depth };
}

function onKey(event: KeyboardEvent, row: HTMLElement, flip: () => void): void {
  const rows = [...(row.closest("[role=tree]")?.querySelectorAll<HTMLElement>("[role=treeitem]") ?? [])];
  const at = rows.indexOf(row);
  const parent = rows.slice(0, at).findLast((other) => Number(other.ariaLevel) < Number(row.ariaLevel));
  const actions: Record<string, () => void> = {
    ArrowDown: () => rows[at + 1]?.focus(),
    ArrowUp: () => rows[at - 1]?.focus(),
    ArrowRight: () => (row.ariaExpanded === "false" ? flip() : rows[at + 1]?.focus()),
    ArrowLeft: () => (row.ariaExpanded === "true" ? flip() : parent?.focus()),
    Home: () => rows[0]?.focus(),
    End: () => rows.at(-1)?.focus(),
    " ": flip,
    Enter: () => [...row.querySelectorAll("a")].at(-1)?.click(),
  };
  const action = actions[event.key];
  if (action && !event.altKey && !event.metaKey && (event.target === row || event.key.startsWith("Arrow"))) {
    event.preventDefault();
    action();
  }
}

function Sizes({ of }: { of: Row["sizes"] }) {
  if (!of) return null;
  return (
    <>
      <span class="number muted shallow">{bytes(of.shallow)}</span>
      {of.retained >= of.shallow ? <Share part={of.retained} whole={liveBytes} /> : <span class="number muted">garbage</span>}
    </>
  );
}

/** Where a row or a level is in its tree. */
interface Position {
  place: string;
  depth: number;
}

function Item({ row, place, depth, first }: { row: Row; first?: boolean } & Position) {
  const { label, object, value, below, parts } = row;
  const opens = parts !== undefined || (below !== undefined && available(below.question, { at: below.at }));
  const open = opens && isToggled(place) !== Boolean(row.startsOpen && depth < deepestOpenAtFirst);
  const flip = () => opens && toggle(place);
  return (
    <>
      <div
        class={parts ? "row entry" : "row"}
        role="treeitem"
        aria-level={depth + 1}
        aria-expanded={opens ? open : undefined}
        tabIndex={first ? 0 : -1}
        style={indent(depth)}
        onClick={(event) => (event.target instanceof Element && event.target.closest("a[href]")) || flip()}
        onKeyDown={(event) => onKey(event, event.currentTarget, flip)}
      >
        <span class="what">
          <span class="twisty">{opens && <Icon name="next" />}</span>
          {label}
          {object ? <ObjectName of={object} /> : value}
        </span>
        <Sizes of={row.sizes ?? object} />
      </div>
      {open && parts && <Items rows={parts} from={0} place={place} depth={depth + 1} />}
      {open && below && <Level branch={below} from={0} place={place} depth={depth + 1} />}
    </>
  );
}

function Items({ rows, from, place, depth }: { rows: Row[]; from: number } & Position) {
  return rows.map((row, i) => (
    <Item key={from + i} row={row} place={placeBelow(place, from + i)} depth={depth} first={depth === 0 && i === 0} />
  ));
}

function Aside({ depth, children }: { depth: number; children: ComponentChildren }) {
  return (
    <div class="row aside" style={indent(depth)}>
      {children}
    </div>
  );
}

/** The rows of an inner level from one on. It starts with a few, so that the level around it stays in sight. */
function Level({ branch, from, place, depth }: { branch: Branch; from: number } & Position) {
  const few = 12;
  const asked = useAnswer(branch.question, { at: branch.at, from });
  if (!asked.value) {
    const problem = asked.error !== undefined && <Problem message={asked.error} retry={asked.retry} />;
    return <Aside depth={depth}>{problem || <Loading doing="Indexing the heap" />}</Aside>;
  }
  const { rows, total } = branch.rows(asked.value, from);
  const moreAfter = (rowCount: number) => placeBelow(place, `after ${from + rowCount}`);
  const isShort = from === 0 && rows.length > few + 3 && !isToggled(moreAfter(few));
  const shown = isShort ? rows.slice(0, few) : rows;
  const goesOn = !isShort && rows.length > 0 && isToggled(moreAfter(rows.length));
  const rest = total - from - shown.length;
  const more = () => toggle(moreAfter(shown.length));
  return (
    <>
      <Items rows={shown} from={from} place={place} depth={depth} />
      {total === 0 && <Aside depth={depth}>nothing</Aside>}
      {goesOn && <Level branch={branch} from={from + rows.length} place={place} depth={depth} />}
      {!goesOn && rest > 0 && rows.length > 0 && (
        <Aside depth={depth}>
          <button type="button" class="link" onClick={more} disabled={saved && shown.length === rows.length}>
            {number(rest)} more
          </button>
        </Aside>
      )}
    </>
  );
}

export function Tree({ branch, title, empty }: { branch: Branch; title: string; empty: string }) {
  const from = count(current().args.from);
  const asked = useAnswer(branch.question, { at: branch.at, from });
  return (
    <Await asked={asked} keep>
      {(answer) => {
        const { rows, total } = branch.rows(answer, from);
        if (total === 0) return <Empty>{empty}</Empty>;
        return (
          <>
            <div class="tree" role="tree" aria-label={title}>
              <div class="row head" aria-hidden="true">
                <span>{title}</span>
                <span class="number shallow">Shallow</span>
                <span class="number">Retained</span>
              </div>
              <Items rows={rows} from={from} place={branch.question} depth={0} />
            </div>
            {saved
              ? rows.length < total && (
                  <p class="note">
                    The report has the first {rows.length} of {number(total)}.
                  </p>
                )
              : branch.question !== "object" && <Pager from={from} total={total} />}
          </>
        );
      }}
    </Await>
  );
}
