import type { Notice } from "../gate/answers.ts";
import { noticeMarker } from "../gate/markers.ts";
import { prose } from "./markdown.ts";

/** The only place where we mention anyone. */
export function renderNotice({ key, to, text }: Notice): string {
  const mentions = to.filter((name) => /^[\w-]+(\/[\w.-]+)?$/.test(name)).map((name) => `@${name} `);
  return `${noticeMarker(key)}\n${mentions.join("")}${prose(text)}`;
}
