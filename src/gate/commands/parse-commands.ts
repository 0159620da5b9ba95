import { MAIL_HEAD, type Voice, voicesOf } from "./voices.ts";

export interface Command {
  kind: "approve" | "withdraw" | "reject" | "verify" | "waive" | "override" | "allow";
  /** The rest of its line. */
  words: string;
  /** The lines below it, up to the next command. */
  note: string;
  /** What a withdrawal takes back, if not approvals. */
  withdraws?: Command["kind"];
  /** It may not be meant, so it gets a reply and has no effect. */
  doubt?: "question" | "unclear";
}

const COMMAND =
  /^ {0,3}\/(?:verify[ \t]+(approve|reject|waive|override|allow)|(approve|unapprove|reject|verify))(?![\w/-])[:,.!]?(.*)$/is;
const BACK = "-{0,2}(?:cancel(?:l?ed)?|undo|revoked?|withdrawn?|retract(?:ed)?|remove$)";
/** As the first word, or as the end of a phrase, such as after an id. */
const TAKES_BACK = new RegExp(`^${BACK}(?![\\w/-])|\\s${BACK}(?=[,.!;]|$)`, "i");
/** Anywhere among someone's own words, or as all that a line of code holds. */
const LIKE_CLOSING =
  /(?:^[\s*_`+-]{0,12}|[^\w`/.~-])[/／](?:verify )?(?:(reject(?:ed|s)?)|unapprove|approve cancel)(?![a-z/-]|\.\w)/i;
/** A note in such a fence is taken as it stands, whatever it looks like. */
const VERBATIM = /^(`{3,})verbatim\n(.*)\n\1$/s;
const MOST_COMMANDS = 10;
/** In characters. Each word is compared with each cycle's id. */
const MOST_WORDS = 4000;

function commandIn(line: string, voice: Voice): Omit<Command, "note"> | null {
  if (voice === "quoted" || !/[/／]/.test(line)) return null;
  const [, long, short, rest = ""] = COMMAND.exec(line) ?? [];
  const name = (long ?? short)?.toLowerCase().replace("unapprove", "withdraw") as Command["kind"] | undefined;
  const words = rest.trim().slice(0, MOST_WORDS);
  if (name === undefined || voice !== "own") {
    // A missed approval leaves the check waiting, which its author sees. A missed rejection or withdrawal leaves it green.
    const closing = LIKE_CLOSING.exec(line);
    const kind = closing ? (closing[1] ? "reject" : "withdraw") : voice === "unsure" && name;
    return kind ? { kind, words, doubt: "unclear" } : null;
  }
  if (["approve", "waive", "override", "allow"].includes(name) && TAKES_BACK.test(words))
    return { kind: "withdraw", words: words.replace(TAKES_BACK, "").trim(), withdraws: name };
  const asks = !["reject", "verify", "withdraw"].includes(name) && /[?？؟][\s!)]{0,9}($|\s)/.test(words);
  return asks ? { kind: name, words, doubt: "question" } : { kind: name, words };
}

/** The commands that a comment's author gives: at the start of a line, and not merely quoted. */
export function parseCommands(body: string): Command[] {
  if (!/[/／](approve|unapprove|reject|verify)/i.test(body)) return [];
  const lines = body.split(/\r\n?|\n/);
  const voices = voicesOf(lines);
  const all = voices.flatMap((voice, at) => {
    const command = commandIn(lines[at] ?? "", voice);
    return command ? [{ command, at }] : [];
  });
  const rejection =
    all.find(({ command }) => command.kind === "reject" && !command.doubt) ??
    all.find(({ command }) => command.kind === "reject");
  const kept = all.filter(
    (one, n) => one === rejection || (n < MOST_COMMANDS && !(one.command.kind === "reject" && one.command.doubt)),
  );
  return kept.map(({ command, at }, n) => {
    const below = lines.slice(at + 1, kept[n + 1]?.at);
    const history = below.findIndex((line) => MAIL_HEAD.test(line.trim()));
    const own = history < 0 ? below : below.slice(0, history);
    return { ...command, note: VERBATIM.exec(below.join("\n").trim())?.[2] ?? own.join("\n").trim() };
  });
}
