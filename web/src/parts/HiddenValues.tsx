import { saved, showsValues } from "../api";

/** Says how to see the values that a view leaves out, if it does. */
export function HiddenValues() {
  if (showsValues) return null;
  if (saved) {
    return (
      <p class="note hidden-values">
        Strings and other values from the heap are hidden. To see them, save the report with <code>--show-values</code>, or run{" "}
        <code>whyoom open</code> on the dump.
      </p>
    );
  }
  return (
    <p class="note hidden-values">
      This view hides strings and other values. To see them, click an object, or start <code>whyoom open</code> with{" "}
      <code>--show-values</code>.
    </p>
  );
}
