import { liveBytes } from "../api";
import { matches, plural, shortFrame } from "../format";
import { Empty, Share } from "../parts/Layout";
import { ObjectName } from "../parts/Names";
import { adjust, count, current } from "../router";
import type { Sized, Thread } from "../types/inspect";

const framesAtFirst = 200;
const furtherFrames = 500;

function Locals({ locals, more }: { locals: Sized[]; more: number | undefined }) {
  return (
    <ul>
      {locals.map((local) => (
        <li key={local.address}>
          <ObjectName of={local} />
          <Share part={local.retained} whole={liveBytes} />
        </li>
      ))}
      {more && <li class="muted">{plural(more, "smaller object")}</li>}
    </ul>
  );
}

/** A thread's frames and their locals. Those that have the search's text are marked. */
export function Stack({ thread: { frames, other_locals, more_other_locals }, search }: { thread: Thread; search: string }) {
  const shown = count(current().args.frames) || framesAtFirst;
  if (frames.length === 0 && !other_locals) return <Empty>It has no Java frames.</Empty>;
  return (
    <ol class="frames">
      {frames.slice(0, shown).map(({ frame, locals, skipped, more_locals }, i) => (
        <li key={i} class={search.trim() && matches(frame ?? "", search) ? "matching" : undefined}>
          {skipped && <p class="muted">{plural(skipped, "frame")} left out</p>}
          {frame && (
            <code>
              <span class="package">{frame.slice(0, -shortFrame(frame).length)}</span>
              {shortFrame(frame)}
            </code>
          )}
          <Locals locals={locals} more={more_locals} />
        </li>
      ))}
      {frames.length > shown && (
        <li>
          <button type="button" class="link" onClick={() => adjust({ frames: shown + furtherFrames })}>
            {plural(frames.length - shown, "more frame")}
          </button>
        </li>
      )}
      {other_locals && (
        <li>
          <span class="muted">In no frame</span>
          <Locals locals={other_locals} more={more_other_locals} />
        </li>
      )}
    </ol>
  );
}
