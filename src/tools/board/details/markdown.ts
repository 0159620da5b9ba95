import { runInNewContext } from "node:vm";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { attempt } from "../../../base/attempt.ts";
import { SECOND } from "../../../base/duration.ts";
import type { Html } from "./details.ts";

const asText = (text: string): Html => `<pre>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</pre>`;

/** HTML in it stays text. The parser takes minutes over some markup, which is then shown as it was typed. */
export function renderMarkdown(text: string): Html {
  const render = () => micromark(text, { extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  return attempt(() => runInNewContext("render()", { render }, { timeout: SECOND }) as Html) ?? asText(text);
}
