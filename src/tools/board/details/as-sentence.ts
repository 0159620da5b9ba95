const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

/** Undoes the escaping that a comment needed. The page shows the result as text. */
export const asSentence = (markdown: string): string =>
  markdown
    .replace(/`[^`]*`|\\([^\w\s])|&(?:lt|gt|amp);|\u200b/g, (found, escaped?: string) => {
      return found === "\u200b" ? "" : (escaped ?? ENTITIES[found] ?? found);
    })
    .trim();
