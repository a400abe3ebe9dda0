import { pageRows } from "../api";
import { number } from "../format";
import { go, here } from "../router";
import { Icon, type IconName } from "./Icon";

interface Props {
  from: number;
  /** The rows that can be paged through. */
  total: number;
}

/** The first page is named too, since a list may open at another. */
function pageLink(from: number): string {
  return here({ from: String(from) });
}

/** Moves through a list by the argument "from". */
export function Pager({ from, total }: Props) {
  if (from === 0 && total <= pageRows) return null;
  const last = Math.max(0, Math.ceil(total / pageRows) - 1) * pageRows;
  const link = (name: IconName, to: number) => (
    <a class="button quiet" href={to === from ? undefined : pageLink(to)} title={`To the ${name} page`}>
      <Icon name={name} />
    </a>
  );
  const jump = (text: string) => {
    const row = Number(text.replaceAll(",", ""));
    if (Number.isInteger(row)) go(pageLink(Math.max(0, Math.min(row, total) - 1)));
  };
  return (
    <nav class="pager" aria-label="Pages">
      <label>
        Rows{" "}
        <input
          key={from}
          inputMode="numeric"
          defaultValue={number(from + 1)}
          onChange={(event) => jump(event.currentTarget.value)}
        />
      </label>
      <span>
        to {number(Math.min(total, from + pageRows))} of {number(total)}
      </span>
      {link("first", 0)}
      {link("previous", Math.max(0, from - pageRows))}
      {link("next", from + pageRows < total ? from + pageRows : from)}
      {link("last", last)}
    </nav>
  );
}
