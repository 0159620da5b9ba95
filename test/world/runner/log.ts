const COMMANDS =
  "add-mask|add-path|debug|echo|endgroup|error|group|notice|save-state|set-env|set-output|stop-commands|warning";
const MODERN = new RegExp(`^\\s*::(${COMMANDS})(?: [^:]*)?::(.*)$`, "s");
/** The old form counts anywhere in a line. */
const LEGACY = new RegExp(`##\\[(${COMMANDS})(?: [^\\]]*)?\\](.*)$`, "s");
const SHOWN = ["endgroup", "error", "group", "notice", "warning"];

const unescape = (text) => text.replaceAll("%0D", "\r").replaceAll("%0A", "\n").replaceAll("%25", "%");

/** A job's log as the runner keeps it: stamped, masked, and with workflow commands carried out. */
export class Log {
  /** `{ name, text }` for each workflow command that the runner obeyed, and its `properties` if it has any. */
  commands = [];
  #lines = [];
  #resumeToken;

  constructor(github, secrets) {
    this.github = github;
    this.secrets = secrets.filter(Boolean);
  }

  get text() {
    return this.#lines.join("");
  }

  hasSecret(text) {
    return this.secrets.some((secret) => text.includes(secret));
  }

  write(text) {
    const masked = this.secrets.reduce((result, secret) => result.replaceAll(secret, "***"), text);
    const stamp = this.github.now.replace("Z", ".0000000Z");
    for (const line of masked.split("\n")) this.#lines.push(`${stamp} ${line}\n`);
  }

  /** One line of a step's output. */
  read(line) {
    if (this.#resumeToken) {
      if (line.trim() === `::${this.#resumeToken}::`) this.#resumeToken = undefined;
      return this.write(line);
    }
    const [, name, escaped] = line.match(MODERN) ?? line.match(LEGACY) ?? [];
    if (!name) return this.write(line);
    const text = unescape(escaped);
    const properties = line.match(/^\s*::[\w-]+ ([^:]+)::/)?.[1];
    this.commands.push({ name, text, ...(properties && { properties }) });
    if (name === "add-mask" || (name === "stop-commands" && text.length > 6)) this.secrets.push(text);
    if (name === "stop-commands") {
      this.#resumeToken = text;
      this.write(line);
    }
    if (SHOWN.includes(name)) this.write(`##[${name}]${text}`);
  }

  endStep() {
    this.#resumeToken = undefined;
  }
}
