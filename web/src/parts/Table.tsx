import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { pageRows } from "../api";
import { count, current, here } from "../router";
import { Empty } from "./Layout";
import { Pager } from "./Pager";

export interface Column<T> {
  title: string;
  cell: (row: T) => ComponentChildren;
  /** Numbers sort largest first, and texts by the alphabet. */
  sortBy?: ((row: T) => number) | ((row: T) => string);
  look?: "number" | "name";
  /** A lesser column is left out in a small window, and a minor one on a phone. */
  weight?: "lesser" | "minor";
}

interface Props<T> {
  columns: Column<T>[];
  rows: T[];
  /** Makes it the view's one table that the URL sorts and pages, and names the column that it comes sorted by. */
  sorted?: string;
  empty?: string;
}

function classOf<T>({ look, weight }: Column<T>): string {
  return [look, weight].filter(Boolean).join(" ");
}

function sortRows<T>(rows: T[], by: Column<T>["sortBy"], reverse: boolean): T[] {
  if (!by) return rows;
  const keyed = rows.map((row) => ({ row, key: by(row) }));
  const sign = reverse ? -1 : 1;
  keyed.sort((a, b) => sign * (Number(a.key > b.key) - Number(a.key < b.key)) * (typeof a.key === "number" ? -1 : 1));
  return keyed.map(({ row }) => row);
}

export function Table<T>({ columns, rows, sorted, empty = "There are none." }: Props<T>) {
  const args = sorted === undefined ? {} : current().args;
  const [title, reverse, from] = [args.sort ?? sorted, Boolean(args.reverse), count(args.from)];
  const by = columns.find((column) => column.title === title)?.sortBy;
  const ordered = useMemo(() => sortRows(rows, by, reverse), [rows, by, reverse]);
  if (rows.length === 0) return <Empty>{empty}</Empty>;

  const header = (column: Column<T>) => {
    if (!column.sortBy || sorted === undefined) return column.title;
    return (
      <a href={here({ sort: column.title, reverse: column.title === title && !reverse ? 1 : 0, from: 0 })}>{column.title}</a>
    );
  };
  const direction = (column: Column<T>) => ((column.look === "number") !== reverse ? "descending" : "ascending");
  return (
    <>
      <div class="scrolls">
        <table>
          <thead>
            <tr>
              {columns.map((column, c) => (
                <th key={c} class={classOf(column)} aria-sort={column.title === title ? direction(column) : undefined}>
                  {header(column)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(sorted === undefined ? ordered : ordered.slice(from, from + pageRows)).map((row, i) => (
              <tr key={i}>
                {columns.map((column, c) => (
                  <td key={c} class={classOf(column)}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {sorted !== undefined && <Pager from={from} total={rows.length} />}
    </>
  );
}
