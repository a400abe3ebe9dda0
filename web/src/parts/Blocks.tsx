// Draws what Go's package report has worded for the terminal.

import type { BlockJSON, Fact } from "../types/report";
import { Copy } from "./Layout";

export function Facts({ facts }: { facts: Fact[] }) {
  return (
    <dl class="facts">
      {facts.map((fact, i) => (
        <div key={i}>
          <dt>{fact.label}</dt>
          <dd>{fact.lines?.map((line, j) => (fact.command ? <Command key={j} line={line} /> : <Line key={j} text={line} />))}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Sets commands and a JVM's flags apart, so that none is broken at its hyphen. */
export function Prose({ text }: { text: string }) {
  const pieces = text.replaceAll(" -> ", " → ").split(/(?<!\S)(-[XD]\S*[^\s.,;:)]|`[^`]+`)/);
  return pieces.map((piece, i) =>
    i % 2 === 1 ? (
      <code key={i} class="flag">
        {piece.replaceAll("`", "")}
      </code>
    ) : (
      piece
    ),
  );
}

export function Line({ text }: { text: string }) {
  const [, said = text, source] = /^(.*) {2}\[([^\]]+)\]$/.exec(text) ?? [];
  return (
    <p class={text.startsWith("  ") ? "indented" : undefined}>
      <Prose text={said} /> {source && <cite>{source}</cite>}
    </p>
  );
}

export function Command({ line }: { line: string }) {
  return (
    <p class="command">
      <code>{line.split(" ").map((word, i) => [i > 0 && " ", <span key={i}>{word}</span>])}</code>
      <Copy text={line} what="the command" />
    </p>
  );
}

function PlainTable({ columns, rows, names }: NonNullable<BlockJSON["table"]>) {
  const look = (i: number) => (i < names || i === columns.length - 1 ? undefined : "number");
  return (
    <div class="scrolls">
      <table>
        <thead>
          <tr>
            {columns.map((column, i) => (
              <th key={i} class={look(i)}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, r) => (
            <tr key={r}>
              {row.map((cell, i) => (
                <td key={i} class={look(i)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Blocks({ blocks }: { blocks: BlockJSON[] }) {
  return (
    <div class="blocks">
      {blocks.map(({ heading, paragraph, facts, table, listing }, i) => {
        if (facts) return <Facts key={i} facts={facts} />;
        if (table) return <PlainTable key={i} {...table} />;
        if (listing) return <pre key={i}>{listing.join("\n")}</pre>;
        return heading ? <h3 key={i}>{heading}</h3> : <p key={i}>{paragraph}</p>;
      })}
    </div>
  );
}
