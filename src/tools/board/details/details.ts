// What an opened card shows beyond the card itself, as plain data. The page imports this, so it needs no Node.

import type { Comparison } from "../../../change/version.ts";

/** Made from somebody else's text. The page draws it only through `Inert`. */
export type Html = string;

/** In a checklist's HTML, each box is its position between two of these. */
export const BOX_MARK = "\ue000";

export interface CardChecklist {
  id: string;
  url: string;
  /** Of its text without the ticks, so that a tick lands only on the words that were read. */
  version: string;
  items: { text: string; ticked: boolean }[];
  html: Html;
  /** Its `Preview:` on the commit `head`. With a `url`, the text is that of a link. */
  preview?: { head: string; text: string; url?: string };
}

export interface Tick {
  number: number;
  head: string | null;
  checklist: string;
  version: string;
  item: number;
  ticked: boolean;
}

export interface Diff {
  added: number;
  removed: number;
  /** Null if no line is shown. */
  html: Html | null;
  /** What the lines do not tell. */
  remarks: string[];
}

export interface CardFile {
  /** With invisible characters spelt out. */
  name: string;
  status: "added" | "deleted" | "renamed" | "changed";
  /** The titles of the checklists that it called for. */
  checklists: string[];
  comparison: Comparison;
  /** Null until it is asked for. */
  diff: Diff | null;
}

/** How a cycle is run, by its id. `outdated` if its file has changed since the result on the card. */
export type Commands = Record<string, { run: string[]; checks: string[]; outdated: boolean }>;

export interface Details {
  description: Html;
  commands: Commands;
  files: CardFile[];
  /** How the change differs from an earlier one, or why that cannot be told. */
  since: { files: CardFile[] } | { error: string } | null;
}

/** A file of `Show:`. A picture is at `shown/ARTIFACT/POSITION`. */
export interface CardShownFile {
  name: string;
  isPicture: boolean;
}
