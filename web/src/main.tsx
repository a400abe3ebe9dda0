import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/parts.css";
import "./styles/lists.css";
import "./styles/pictures.css";
import "./styles/views.css";
import { render } from "preact";
import { Shell } from "./Shell";
import { startTheme } from "./theme";

startTheme();
addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && target instanceof HTMLElement && target.matches("input, textarea")) target.blur();
});
render(<Shell />, document.getElementById("app") ?? document.body);
