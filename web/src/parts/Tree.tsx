// A tree of objects that asks for each level as it is opened. The URL has the rows that were opened or closed.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { available, liveBytes, saved, useAnswer } from "../api";
import { bytes, number } from "../format";
import { adjust, count, current } from "../router";
import { Await, Loading, Problem } from "./Await";
import type { Branch, Row } from "./branches";
import { Icon } from "./Icon";
import { Empty, Share } from "./Layout";
import { ObjectName } from "./Names";
import { Pager } from "./Pager";

const deepestOpenAtFirst = 8;

function toggled(): Set<string> {
  return new Set(current().args.open?.split("_"));
}

function toggle(id: string): void {
  const ids = toggled();
  if (!ids.delete(id)) ids.add(id);
  adjust({ open: [...ids].join("_") });
}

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

function Item({ row, depth, first }: { row: Row; depth: number; first: boolean }) {
  const { label, object, value, below } = row;
  const id = `${depth}-${object?.address.slice(2)}`;
  const opens = below && available(below.question, { at: below.at });
  const open = opens && toggled().has(id) !== Boolean(row.startsOpen && depth < deepestOpenAtFirst);
  const flip = () => opens && toggle(id);
  return (
    <>
      <div
        class="row"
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
        <span class="number muted">{object && bytes(object.shallow)}</span>
        {object &&
          (object.retained >= object.shallow ? (
            <Share part={object.retained} whole={liveBytes} />
          ) : (
            <span class="number muted">garbage</span>
          ))}
      </div>
      {open && <Level branch={below} depth={depth + 1} from={0} />}
    </>
  );
}

function Aside({ depth, children }: { depth: number; children: ComponentChildren }) {
  return (
    <div class="row aside" style={indent(depth)}>
      {children}
    </div>
  );
}

/** The rows of an inner level from one on. It starts with a few, so that the level around it stays in sight. */
function Level({ branch, depth, from }: { branch: Branch; depth: number; from: number }) {
  const few = 12;
  const [wanted, setWanted] = useState(from === 0 ? few : Number.POSITIVE_INFINITY);
  const [goesOn, setGoesOn] = useState(false);
  const asked = useAnswer(branch.question, { at: branch.at, from });
  if (!asked.value) {
    const problem = asked.error !== undefined && <Problem message={asked.error} retry={asked.retry} />;
    return <Aside depth={depth}>{problem || <Loading doing="Indexing the heap" />}</Aside>;
  }
  const { rows, total } = branch.rows(asked.value, from);
  const shown = rows.length <= few + 3 ? rows : rows.slice(0, wanted);
  const rest = total - from - shown.length;
  const more = () => (shown.length < rows.length ? setWanted(rows.length) : setGoesOn(true));
  return (
    <>
      {shown.map((row, i) => (
        <Item key={i} row={row} depth={depth} first={false} />
      ))}
      {total === 0 && <Aside depth={depth}>nothing</Aside>}
      {goesOn && <Level branch={branch} depth={depth} from={from + rows.length} />}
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
                <span class="number">Shallow</span>
                <span class="number">Retained</span>
              </div>
              {rows.map((row, i) => (
                <Item key={`${from + i}`} row={row} depth={0} first={i === 0} />
              ))}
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
