import type { ComponentType } from "preact";
import { incident, offers } from "../api";
import type { IconName } from "../parts/Icon";
import type { Route } from "../router";
import type { Question } from "../types/answers";
import { Areas } from "./Areas";
import { Dominators } from "./Dominators";
import { Evidence } from "./Evidence";
import { Histogram } from "./Histogram";
import { Inspector } from "./Inspector";
import { Instances } from "./Instances";
import { Loaders } from "./Loaders";
import { Threads } from "./Threads";
import { Timeline } from "./Timeline";
import { Treemap } from "./Treemap";
import { Verdict } from "./Verdict";

export interface View {
  id: string;
  name: string;
  needs: Question;
  Body: ComponentType<Route>;
  /** Where it is in the menu. One with no place is reached through links. */
  menu?: [section: string, icon: IconName];
}

const TheVerdict = () => (incident ? <Verdict incident={incident} /> : null);

const all: View[] = [
  { id: "verdict", name: "Verdict", needs: "incident", Body: TheVerdict, menu: ["Incident", "verdict"] },
  { id: "gc", name: "GC timeline", needs: "gc", Body: Timeline, menu: ["Incident", "gc"] },
  { id: "evidence", name: "Logs and reports", needs: "evidence", Body: Evidence, menu: ["Incident", "evidence"] },
  { id: "treemap", name: "Treemap", needs: "treemap", Body: Treemap, menu: ["Heap", "treemap"] },
  { id: "dominators", name: "Dominator tree", needs: "top", Body: Dominators, menu: ["Heap", "dominators"] },
  { id: "histogram", name: "Histogram", needs: "histogram", Body: Histogram, menu: ["Heap", "histogram"] },
  { id: "threads", name: "Threads", needs: "threads", Body: Threads, menu: ["Heap", "threads"] },
  { id: "loaders", name: "Class loaders", needs: "loaders", Body: Loaders, menu: ["Heap", "loaders"] },
  { id: "object", name: "Object", needs: "object", Body: Inspector },
  { id: "class", name: "Class", needs: "class", Body: Instances },
  { id: "areas", name: "Memory areas", needs: "areas", Body: Areas, menu: ["The JVM", "areas"] },
];

/** The views that this evidence has. The first is the start. */
export const views = all.filter((view) => offers(view.needs));
