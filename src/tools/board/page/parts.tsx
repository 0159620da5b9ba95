// The small pieces that cards, the drawer and the dialogs share.
import type { ComponentChildren, ComponentProps } from "preact";
import { attempt } from "../../../base/attempt.ts";
import type { Card, CardCycle } from "../board.ts";
import { answerOn } from "./state/answers.ts";
import { heldFor, undo } from "./state/sending.ts";

const ICONS = {
  tick: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  clock: "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0M8 4.8V8l2.2 1.4",
  eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8M9.6 8a1.6 1.6 0 1 1-3.2 0 1.6 1.6 0 0 1 3.2 0",
  dash: "M4.5 8h7",
  warning: "M8 2.2l6.2 11H1.8zM8 6.5v3M8 11.4v.1",
  loop: "M13.5 8a5.5 5.5 0 1 1-1.8-4.1M12.5 1.5v3h-3",
  grip: "M6 3.5v.1M10 3.5v.1M6 8v.1M10 8v.1M6 12.5v.1M10 12.5v.1",
  out: "M5 11l6-6M6 5h5v5",
};

type IconName = keyof typeof ICONS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={ICONS[name]} />
  </svg>
);

/** `look` adds classes, such as "primary". */
type ButtonProps = { look?: string; icon?: IconName } & ComponentProps<"button">;

export const Button = ({ look, icon, children, ...rest }: ButtonProps) => (
  <button type="button" class={look ? `button ${look}` : "button"} {...rest}>
    {icon && <Icon name={icon} />}
    {children}
  </button>
);

/** For a cycle's state, and for a note. Each has a shape as well as a colour. */
const LOOKS: Record<string, { icon: IconName; tone: string }> = {
  failed: { icon: "cross", tone: "bad" },
  running: { icon: "clock", tone: "busy" },
  waiting: { icon: "eye", tone: "person" },
  waived: { icon: "warning", tone: "person" },
  warning: { icon: "warning", tone: "person" },
  passed: { icon: "tick", tone: "good" },
  approved: { icon: "tick", tone: "good" },
};

export const lookOf = (state: string) => LOOKS[state] ?? { icon: "dash", tone: "quiet" };

const BY_URGENCY = ["failed", "waiting", "running", "waived", "advisory", "approved", "passed", "note"];

/** Those that the change calls for, with what needs attention first. */
export const urgentFirst = ({ cycles }: Card): CardCycle[] =>
  BY_URGENCY.flatMap((state) => cycles.filter((cycle) => cycle.state === state));

type SentenceProps = { as?: "p" | "span" | "strong"; class?: string; text: string };

/** One of the gate's sentences: what is in backticks is code, and the rest is text. */
export const Sentence = ({ as: Tag = "p", text, ...rest }: SentenceProps) => (
  <Tag {...rest}>{text.split(/`([^`]+)`/).map((part, n) => (n % 2 === 1 ? <code key={n}>{part}</code> : part))}</Tag>
);

export const Note = ({ state, text }: { state: string; text: string }) => (
  <p class={`note ${lookOf(state).tone}`}>
    <Icon name={lookOf(state).icon} />
    <Sentence as="span" text={text} />
  </p>
);

export const Warning = ({ text }: { text: string }) => <Note state="warning" text={text} />;

export const Trouble = ({ text, retry }: { text: string; retry: () => unknown }) => (
  <div class="trouble" role="alert">
    <Note state="failed" text={text} />
    <Button onClick={retry}>Try again</Button>
  </div>
);

export const OWN_WORK = "This is your own pull request, so someone else must approve it.";

export function AnswerNote({ card }: { card: Card }) {
  const answer = answerOn(card);
  if (!answer || !heldFor(card)) return answer && <Note {...answer} />;
  return (
    <div class="trouble">
      <Note {...answer} />
      <Button data-decides aria-keyshortcuts="u" aria-label={`Undo #${card.number}`} onClick={() => undo([card])}>
        Undo
      </Button>
    </div>
  );
}

/** A field's own `maxlength` would cut a pasted text without a word. */
export function Limit({ text, most }: { text: string; most: number }) {
  const { length } = text.trim();
  const count = `${length.toLocaleString("en")} of at most ${most.toLocaleString("en")} characters.`;
  if (length <= most) return length > most * 0.8 ? <p class="muted">{count}</p> : null;
  return (
    <div role="alert">
      <Note state="failed" text={`${count} The gate keeps no more, so shorten it.`} />
    </div>
  );
}

export const Section = ({ title, count, children }: { title: string; count?: number; children: ComponentChildren }) => (
  <section aria-label={title}>
    <h3>
      {title} {count}
    </h3>
    {children}
  </section>
);

type LinkProps = { url: string | null; children: ComponentChildren; otherwise?: ComponentChildren };

/** An address from a pull request is a link only if it is another site's page. */
export function Link({ url, children, otherwise }: LinkProps) {
  if (!url || !/^https?:\/\//.test(url) || attempt(() => new URL(url).origin) === location.origin)
    return <>{otherwise}</>;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
      <Icon name="out" />
    </a>
  );
}

interface ModalProps {
  class: string;
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

function showModal(dialog: HTMLDialogElement | null) {
  dialog?.showModal();
  // Only a dialog that is closed, and not merely removed, hands focus back.
  return () => dialog?.close();
}

/** A native dialog, open for as long as it is drawn. The browser traps focus in it. */
export const Modal = ({ class: name, title, onClose, children }: ModalProps) => (
  <dialog
    ref={showModal}
    class={name}
    aria-label={title}
    closedby="any"
    // `close` comes a task later, by when a quick key may have asked for this dialog again.
    onCancel={onClose}
    onClose={({ currentTarget }) => currentTarget.isConnected && onClose()}
  >
    <div class="dialog-top">
      <h2>{title}</h2>
      <Button look="plain" icon="cross" aria-label="Close" onClick={onClose} />
    </div>
    {children}
  </dialog>
);
