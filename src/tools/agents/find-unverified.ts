import { messageOf } from "../../base/problem.ts";
import { safeLine, safeText } from "../../base/terminal-text.ts";
import { findOwnCommand } from "./own-command.ts";
import { describeUnverified, readReceiptStatus } from "./receipt-status.ts";

export interface Unverified {
  /** Why, and what to run. */
  message: string;
  /** Tells one content from another. */
  content: string;
  ownCommand: string;
}

/** What keeps a working tree from being verified, or undefined. What we cannot read, such as a broken config, does. */
export async function findUnverified(root: string): Promise<Unverified | undefined> {
  const ownCommand = () => findOwnCommand(root).typed;
  try {
    const status = await readReceiptStatus(root);
    if (status.holds) return undefined;
    const message = safeLine(describeUnverified(root, status));
    return { message, content: status.tree ?? "", ownCommand: ownCommand() };
  } catch (error) {
    const reason = `The work cannot be verified. ${safeText(messageOf(error)).slice(0, 1000)}`;
    return { message: `${reason} Then run: ${ownCommand()} run`, content: "unread", ownCommand: ownCommand() };
  }
}
