// Saves all the rows of a query. The page fetches the file itself, because a browser's own download tells of no error.

import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf, request } from "../api";
import { withArguments } from "../router";
import { Loading, Problem } from "./Await";

async function fetchRows(name: string, sql: string, signal: AbortSignal): Promise<Blob> {
  const response = await request(withArguments(`../${name}`, { sql }), { signal });
  try {
    return await response.blob();
  } catch {
    // This throws the server's reason, if there is one.
    await request(withArguments("failed-download", { sql }), { signal });
    throw new Error("The browser could not take it all. 'whyoom heap query -o FILE' writes a file of any size.");
  }
}

function offerFile(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function SaveRows({ sql }: { sql: string }) {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);
  const save = async (name: string) => {
    running.current = new AbortController();
    const { signal } = running.current;
    setBusy(true);
    setFailure(undefined);
    try {
      offerFile(name, await fetchRows(name, sql, signal));
    } catch (cause) {
      if (!signal.aborted) setFailure(`${name} was not saved: ${messageOf(cause)}`);
    }
    setBusy(false);
  };
  return (
    <>
      <div class="tools save-rows">
        <button type="button" onClick={() => save("rows.csv")} disabled={busy}>
          Save all as CSV
        </button>
        <button type="button" onClick={() => save("rows.json")} disabled={busy}>
          Save all as JSON
        </button>
        {busy && (
          <button type="button" onClick={() => running.current?.abort()}>
            Cancel
          </button>
        )}
        {busy && <Loading doing="Fetching all rows" />}
      </div>
      {failure && <Problem message={failure} />}
    </>
  );
}
