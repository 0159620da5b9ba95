// The files of `Show:` as one page. GitHub keeps a single file unzipped, so a reviewer sees them all with one click.

import { isUtf8 } from "node:buffer";
import { safeLine } from "../base/terminal-text.ts";

export interface ShownFile {
  path: string;
  bytes: Buffer;
}

export const MOST_SHOWN = { files: 20, bytes: 10 * 2 ** 20 };
const MOST_TEXT = 20_000;

const SIGNATURES: [string, RegExp][] = [
  ["image/png", /^89504e470d0a1a0a/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^474946383[79]61/],
  ["image/webp", /^52494646.{8}57454250/],
];

/** By its first bytes, whatever its name says. These formats hold no script, as SVG may. */
export const pictureType = (bytes: Buffer): string | undefined =>
  SIGNATURES.find(([, start]) => start.test(bytes.toString("hex", 0, 12)))?.[0];

const escaped = (text: string) => text.replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function figure({ path, bytes }: ShownFile): string {
  const name = escaped(safeLine(path));
  // A browser runs nothing in an SVG that it draws as an image.
  const type = pictureType(bytes) ?? (/\.svg$/i.test(path) ? "image/svg+xml" : undefined);
  const data = `"data:${type ?? "application/octet-stream"};base64,${bytes.toString("base64")}"`;
  const isText = bytes.length <= MOST_TEXT && isUtf8(bytes) && !bytes.includes(0);
  const body = type
    ? `<img src=${data} alt="">`
    : `<a href=${data} download="${name}">Download</a>${isText ? `<pre>${escaped(bytes.toString())}</pre>` : ""}`;
  return `<figure><figcaption>${name}</figcaption>${body}</figure>\n`;
}

export const renderShownPage = (title: string, files: ShownFile[]): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="content-security-policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>${escaped(title)}</title>
<style>:root { color-scheme: light dark; font-family: system-ui } figure { margin: 2em 0 } img { max-width: 100%; border: 1px solid gray } pre { white-space: pre-wrap }</style>
<h1>${escaped(title)}</h1>
${files.map(figure).join("")}`;

/** The code under test may have put any page in its place, so all that is taken from it is names and bytes. */
export function readShownPage(page: string): ShownFile[] {
  return page
    .split("<figure>", MOST_SHOWN.files + 1)
    .slice(1)
    .flatMap((part) => {
      const [start, name] =
        /^<figcaption>([^<]{0,2000})<\/figcaption><\w{1,3} \w{3,4}="data:[^",]{0,50},/.exec(part) ?? [];
      if (start === undefined || name === undefined) return [];
      const path = name.replace(/&#(\d\d);/g, (_, code: string) => String.fromCharCode(Number(code)));
      return {
        path: safeLine(path),
        bytes: Buffer.from(part.slice(start.length, part.indexOf('"', start.length)), "base64"),
      };
    });
}
