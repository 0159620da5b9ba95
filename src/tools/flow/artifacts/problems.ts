import type { Problem } from "../../../base/problem.ts";

/** A file, or anything that was read from one of its lines. */
export interface ArtifactPlace {
  file: string;
  line?: number;
}

export const at = ({ file, line = 1 }: ArtifactPlace, message: string): Problem => ({ file, line, message });

/** Enough of a user's text to find it again. */
export const excerpt = (text: string): string => `"${text.length > 120 ? `${text.slice(0, 119)}…` : text}"`;
