import "./styles/index.css";
import { render } from "preact";
import { Shell } from "./Shell";
import { startTheme } from "./theme";

startTheme();
addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && target instanceof HTMLElement && target.matches("input, textarea")) target.blur();
});
render(<Shell />, document.getElementById("app") ?? document.body);
