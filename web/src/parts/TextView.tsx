// What a string, a builder, or an array of characters or bytes contains.

import { useState } from "preact/hooks";
import { ask, messageOf, offers, useAnswer } from "../api";
import { number, plural } from "../format";
import { adjust, current } from "../router";
import type { Address } from "../types/heap";
import type { Text } from "../types/inspect";
import { Problem } from "./Await";
import { Icon } from "./Icon";

function isCut(text: Text): boolean {
  return text.shown < text.length;
}

function extentOf(text: Text): string {
  const whole = plural(text.length, text.unit);
  return isCut(text) ? `first ${number(text.shown)} of ${whole}` : whole;
}

function encodingOf(text: Text): string {
  if (text.unit !== "byte") return "";
  return text.is_hex ? ", in hexadecimal" : ", as UTF-8";
}

function fromBase64(encoded: string): string {
  const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

/** Copies as much as there is to be had, and returns that. */
async function copyText(at: Address, start: Text): Promise<Text> {
  if (!offers("text")) {
    await navigator.clipboard.writeText(start.text);
    return start;
  }
  const { content, exact } = await ask("text", { at });
  await navigator.clipboard.writeText(fromBase64(exact));
  return content;
}

function WholeCommand({ at, text }: { at: Address; text: Text }) {
  return (
    <p class="note">
      The page shows and copies no more than that. <code>whyoom heap object DUMP {at} --top 0</code> prints all the {text.unit}s.
    </p>
  );
}

export function TextView({ at, start }: { at: Address; start: Text }) {
  const wantsAll = offers("text") && Boolean(current().args.whole);
  const whole = useAnswer("text", wantsAll ? { at } : null);
  const [copied, setCopied] = useState<Text>();
  const [failure, setFailure] = useState<string>();
  const text = whole.value?.content ?? start;
  const hasMore = isCut(text) && offers("text") && !whole.value;
  const copy = () => {
    setFailure(undefined);
    copyText(at, start).then(setCopied, (cause) => setFailure(`The text could not be copied: ${messageOf(cause)}`));
  };
  const problem = failure ?? (wantsAll ? whole.error : undefined);
  return (
    <div class="text-view">
      <pre class={text.is_hex ? "hex" : undefined}>{text.text}</pre>
      <div class="tools">
        <span class="muted extent">
          {extentOf(text)}
          {encodingOf(text)}
        </span>
        {hasMore && (
          <button type="button" onClick={() => adjust({ whole: 1 })} disabled={wantsAll}>
            Show the rest
          </button>
        )}
        <button type="button" onClick={copy}>
          <Icon name={copied ? "done" : "copy"} /> {isCut(text) && !hasMore ? "Copy this part" : "Copy"}
        </button>
        {copied && <span role="status">Copied: {extentOf(copied)}</span>}
      </div>
      {isCut(text) && !hasMore && <WholeCommand at={at} text={text} />}
      {problem && <Problem message={problem} />}
    </div>
  );
}
