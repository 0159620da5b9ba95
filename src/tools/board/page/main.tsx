import { render } from "preact";
import { App } from "./app.tsx";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/cards.css";
import "./styles/dialogs.css";

render(<App />, document.getElementById("app") ?? document.body);
