// Asks Go. A saved report has no server, and only the answers that came with it.

import { useLayoutEffect, useState } from "preact/hooks";
import { type Arguments, withArguments } from "./router";
import type { Answers } from "./types/answers";
import type { Start } from "./types/explorer";

export type Question = keyof Answers;

/** A saved report may have had to cut an answer's lists and texts. */
export type Answer<Q extends Question> = Answers[Q] & { shortened?: boolean };

const start: Start = JSON.parse(document.getElementById("start")?.textContent ?? "");
const known = new Map(Object.entries(start.answers ?? {}));

export const saved = start.saved;
export const givenRecording = start.recording;
/** Whether lists have the values of strings too. */
export const showsValues = start.values;
export const valuesHidden = start.saved && !start.values;
/** The length of a list that the server gives at once. */
export const pageRows = start.rows;

export function offers(question: Question): boolean {
  return start.questions.includes(question);
}

export function available(question: Question, args: Arguments = {}): boolean {
  return saved ? known.has(withArguments(question, args)) : offers(question);
}

export function peek<Q extends Question>(question: Q, args: Arguments = {}): Answer<Q> | undefined {
  return known.get(withArguments(question, args)) as Answer<Q> | undefined;
}

export const incident = peek("incident");
export const liveBytes = incident?.dump?.live ?? 0;

export async function request(path: string, options: RequestInit): Promise<Response> {
  const response = await fetch(`api/${path}`, options).catch((cause: unknown) => {
    throw options.signal?.aborted ? cause : new Error("whyoom does not answer. Is 'whyoom open' still running?");
  });
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response;
}

async function fetchAnswer(key: string, signal?: AbortSignal): Promise<unknown> {
  const response = await request(key, { signal });
  const answer: unknown = await response.json();
  known.set(key, answer);
  return answer;
}

/** Asks for an action's sake. A view uses useAnswer. */
export async function ask<Q extends Question>(question: Q, args: Arguments): Promise<Answer<Q>> {
  return peek(question, args) ?? ((await fetchAnswer(withArguments(question, args))) as Answer<Q>);
}

export interface Asked<T> {
  value?: T;
  /** The answer to the question before, while this one is on its way. */
  stale?: T;
  error?: string;
  retry: () => void;
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

/** Asks, unless args is null, and gives up when the view no longer wants to know. */
export function useAnswer<Q extends Question>(question: Q, args: Arguments | null = {}): Asked<Answer<Q>> {
  const key = args && withArguments(question, args);
  const [last, setLast] = useState<{ key?: string; value?: unknown; error?: string }>({});
  const value = key === null ? undefined : known.get(key);
  const error = last.key === key ? last.error : undefined;
  useLayoutEffect(() => {
    if (key === null || error !== undefined || saved) return;
    if (known.has(key)) return setLast({ key, value: known.get(key) });
    const stop = new AbortController();
    fetchAnswer(key, stop.signal)
      .then((answer) => setLast({ key, value: answer }))
      .catch((cause: unknown) => stop.signal.aborted || setLast((before) => ({ ...before, key, error: messageOf(cause) })));
    return () => stop.abort();
  }, [key, error]);
  return {
    value: value as Answer<Q> | undefined,
    stale: last.value as Answer<Q> | undefined,
    error:
      saved && value === undefined ? "This is not in the saved report. To see it, run 'whyoom open' on the evidence." : error,
    retry: () => setLast({}),
  };
}
