import type { ComponentChildren } from "preact";
import { type Asked, saved } from "../api";
import { useSeconds } from "../hooks";

interface Props<T> {
  asked: Asked<T>;
  /** What takes the time, if it does. */
  doing?: string;
  /** Leaves the last answer on show, dimmed, until the next is there. */
  keep?: boolean;
  children: (value: T) => ComponentChildren;
}

export function Await<T extends { shortened?: boolean }>({ asked, doing = "Indexing the heap", keep, children }: Props<T>) {
  const value = asked.value ?? (keep ? asked.stale : undefined);
  if (asked.error !== undefined) return <Problem message={asked.error} retry={asked.retry} />;
  if (!value) return <Loading doing={doing} />;
  return (
    <div class="answer" aria-busy={!asked.value}>
      {children(value)}
      {value.shortened && <p class="note">Long lists and names are cut short here, to keep the page small.</p>}
    </div>
  );
}

export function Loading({ doing }: { doing: string }) {
  const seconds = useSeconds();
  return (
    <p class="loading" role="status" aria-busy="true">
      <span class="spinner" />
      {doing}… {seconds > 0 && `${seconds} s`}
    </p>
  );
}

export function Problem({ message, retry }: { message: string; retry?: () => void }) {
  return (
    <div class={saved ? "callout" : "callout danger"} role="alert">
      <p class="message">{message.trim()}</p>
      {retry && !saved && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}
