import { pageRows } from "../api";
import { number } from "../format";
import { go, here } from "../router";
import { Icon, type IconName } from "./Icon";

interface Props {
  from: number;
  /** The rows that can be paged through. */
  total: number;
  size?: number;
}

/** Moves through a list by the argument "from". */
export function Pager({ from, total, size = pageRows }: Props) {
  if (from === 0 && total <= size) return null;
  const last = Math.max(0, Math.ceil(total / size) - 1) * size;
  const link = (name: IconName, to: number) => (
    <a class="button quiet" href={to === from ? undefined : here({ from: to, open: "" })} title={`To the ${name} page`}>
      <Icon name={name} />
    </a>
  );
  const jump = (text: string) => {
    const row = Number(text.replaceAll(",", ""));
    if (Number.isInteger(row)) go(here({ from: Math.max(0, Math.min(row, total) - 1), open: "" }));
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
        to {number(Math.min(total, from + size))} of {number(total)}
      </span>
      {link("first", 0)}
      {link("previous", Math.max(0, from - size))}
      {link("next", from + size < total ? from + size : from)}
      {link("last", last)}
    </nav>
  );
}
