import { useState } from "preact/hooks";
import { useAnswer } from "../api";
import { number, plural } from "../format";
import { Await } from "../parts/Await";
import { Card, Empty, Heading } from "../parts/Layout";
import { SaveRows } from "../parts/SaveRows";
import { type Column, Table } from "../parts/Table";
import { adjust, go, href, type Route } from "../router";
import type { Result } from "../types/query";
import { QueryGuide } from "./QueryGuide";

const examples = {
  "Largest objects": "SELECT * FROM objects ORDER BY retained DESC LIMIT 20",
  "Static fields": "SELECT class, field, target, retained(target) AS bytes\nFROM statics ORDER BY bytes DESC LIMIT 20",
  "Retained by a set": "SELECT count(*), retained_set(address) AS bytes\nFROM objects WHERE class = 'java.lang.String'",
  "Find a string": "SELECT address, text FROM strings\nWHERE text REGEXP '^java\\.vm\\.' LIMIT 20",
  "System properties":
    "SELECT text(key) AS name, text(e.value) AS value\nFROM statics s JOIN entries e ON e.address = s.target\n" +
    "WHERE s.class = 'java.lang.System' AND s.field = 'props' ORDER BY name",
  "Largest locals":
    "SELECT t.name, l.address, l.class, retained(l.address) AS bytes\nFROM threads t JOIN locals l ON l.thread = t.address\n" +
    "ORDER BY bytes DESC LIMIT 20",
};

function CellText({ cell }: { cell: unknown }) {
  if (typeof cell === "number") return Number.isInteger(cell) ? number(cell) : String(cell);
  if (typeof cell !== "string") return <span class="keyword">null</span>;
  if (!/^0x[\da-f]+$/.test(cell)) return <span class="wraps">{cell}</span>;
  return (
    <a href={href("object", { at: cell })}>
      <code>{cell}</code>
    </a>
  );
}

function ResultTable({ result: { columns, rows, more }, sql }: { result: Result; sql: string }) {
  const described = columns.map(
    (title, i): Column<unknown[]> => ({
      title,
      look: rows.some((row) => typeof row[i] === "number") ? "number" : undefined,
      cell: (row) => <CellText cell={row[i]} />,
    }),
  );
  return (
    <Card flush title={more ? `The first ${number(rows.length)} rows` : plural(rows.length, "row")}>
      <SaveRows sql={sql} />
      <Table columns={described} rows={rows} sorted="" empty="No row matches." />
    </Card>
  );
}

/** Offers the SQL for a query in MAT's language. */
function Translation({ sql }: { sql: string }) {
  const translated = useAnswer("translation", { sql }).value?.sql;
  if (!translated) return null;
  return (
    <p class="tools">
      <a class="button" href={href("query", { sql: translated })}>
        Run that SQL
      </a>
    </p>
  );
}

/** The text is what is in the field, and sql what was last run. */
function Editor({ sql, text }: { sql: string; text: string }) {
  const [stopped, setStopped] = useState<string>();
  const runs = sql !== "" && stopped !== sql;
  const asked = useAnswer("query", runs ? { sql } : null);
  const busy = runs && !asked.value && asked.error === undefined;
  // An empty draft is no argument, so another says that there is one.
  const keepDraft = (draft: string) => adjust(draft === sql ? { draft: "", edited: 0 } : { draft, edited: 1 });
  const run = (text: string) => {
    setStopped(undefined);
    asked.retry();
    go(href("query", { sql: text }));
  };
  return (
    <div class="stack">
      <Card>
        <textarea
          data-filter
          aria-label="SQL"
          rows={5}
          spellcheck={false}
          placeholder={examples["Largest objects"]}
          value={text}
          onInput={(event) => keepDraft(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(event.currentTarget.value)}
        />
        <div class="tools">
          <button type="button" class="primary" title="Ctrl+Enter" onClick={() => run(text)} disabled={text.trim() === ""}>
            Run
          </button>
          <button type="button" onClick={() => setStopped(sql)} disabled={!busy}>
            Stop
          </button>
          {Object.entries(examples).map(([name, sql]) => (
            <a key={name} class="chip" href={href("query", { sql })}>
              {name}
            </a>
          ))}
        </div>
      </Card>
      {stopped === sql && <Empty>The query was stopped.</Empty>}
      {runs && (
        <Await key={sql} asked={asked} doing="Running the query">
          {(result) => <ResultTable result={result} sql={sql} />}
        </Await>
      )}
      {runs && asked.error !== undefined && <Translation sql={sql} />}
    </div>
  );
}

export function Console({ args: { sql = "", draft = "", edited } }: Route) {
  return (
    <>
      <Heading title="Query" about="One read-only SELECT, in SQLite's dialect. Ctrl+Enter runs it." />
      <div class="with-panel">
        <Editor sql={sql} text={edited ? draft : sql} />
        <QueryGuide />
      </div>
    </>
  );
}
