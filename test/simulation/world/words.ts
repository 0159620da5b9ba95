// What people write, edit, tick and label.
import type { Act } from "./history.ts";
import { type Comment, RECORD, type SimPull, US } from "./pull.ts";
import { type Doing, picked, type World } from "./world.ts";

const look = (world: World, pull: SimPull, news?: object) => void world.events.push({ kind: "look", pull, news });

/** The Action hears of a comment in a thread only when it is written. */
function lookAgain(world: World, pull: SimPull, { place }: { place: string }) {
  if (world.history.door === "action" && place === "thread") world.needsSweep = true;
  else look(world, pull);
}

/** Ways to write a command. Only below a quote is it meant. */
const FORMS = {
  "below-quote": (line: string) => `On the pricing page you wrote:\n\n> It is free\n\n${line}`,
  fenced: (line: string) => `As in\n\n\`\`\`\n${line}\n\`\`\``,
  mailed: (line: string) => `Not yet\n\nVon: Reviewer\nGesendet: Montag\nBetreff: Re: Prices\n\n${line}`,
  question: (line: string) => `${line}?`,
};

/** No history changes their roles. */
const ALWAYS_WRITERS = ["admin", "colleague", "pusher"];

const say =
  (words: (act: Act, sha: string) => string): Doing =>
  (world, pull, act) => {
    const { by, id, bare, form } = act;
    const commit = act.sha === undefined ? undefined : picked(pull.pushes, act.sha).after;
    const threads = pull.comments.filter((comment) => comment.thread === comment.id);
    const thread = act.thread === undefined ? undefined : picked(threads, act.thread)?.id;
    const line = words(act, commit?.sha.slice(0, 12) ?? "").trim();
    const body = form ? FORMS[form](line) : line;
    const { id: comment, place } = world.addComment(pull, by, body, thread && { place: "thread", thread });
    const checklist = pull.checklists.get(thread);
    const meant = id ?? (act.do === "approve" ? checklist : undefined);
    if (!form || form === "below-quote")
      pull.said.push({ kind: act.do, by, id: meant, thread: checklist, commit, bare, comment, ...world.moment() });
    if (act.do === "reject" && form === "mailed" && ALWAYS_WRITERS.includes(by)) pull.doubtful.push(comment);
    const news = { kind: "comment", action: "created", by, id: comment, place, at: world.now, changedAt: world.now };
    // The doorbell does not say which reply rang it.
    if (act.do !== "talk") look(world, pull, world.history.door === "action" && thread ? undefined : news);
  };

const BOX = /\n- \[ \] .*$/;

const peoplesComments = (pull: SimPull) =>
  pull.comments.filter(({ author, place }) => author.login !== US && place !== "review");

/** Anyone with write permission may edit or delete anyone's comment. */
const mayTouch = (world: World, by: string, comment: Comment) =>
  by === comment.author.login || world.roleOf(by) !== "none";

export const WORDS: Record<string, Doing> = {
  approve: say(({ id = "" }, sha) => `/approve ${id} ${sha}`),
  withdraw: say(({ id = "" }) => `/approve cancel ${id}`),
  reject: say(({ bare }) => `/reject ${bare ? "" : "It is wrong"}`),
  verify: say(({ id = "" }) => `/verify ${id}`),
  waive: say(({ id, bare }) => `/verify waive ${id} ${bare ? "" : "It is flaky"}`),
  override: say(({ bare }) => `/verify override ${bare ? "" : "It is urgent"}`),
  allow: say(() => "/verify allow"),
  talk: say(() => "Thanks"),
  review(world, pull, { by, state }) {
    if (state === "DISMISSED") {
      const last = pull.comments.findLast(({ review }) => review);
      if (!last) return;
      world.alterComment(pull, last.id, { review: { ...last.review, state } });
      for (const said of pull.said) if (said.comment === last.id) said.gone = true;
    } else {
      const comment = world.addComment(pull, by, "", { place: "review", review: { state, commit: pull.head.sha } }).id;
      if (state === "APPROVED")
        pull.said.push({ kind: "approve", by, comment, commit: pull.head, review: true, ...world.moment() });
    }
    look(world, pull);
  },
  label(world, pull, { by, label }) {
    const name = `verify:${label}`;
    const adds = !pull.labels.includes(name);
    if (adds) world.addLabel(pull, by, name);
    else world.removeLabel(pull, by, name);
    const kind = (adds ? { approved: "approve", rejected: "reject" } : { approved: "withdraw" })[label];
    if (!kind) return void (world.needsSweep = true);
    pull.said.push({ kind, by, ...world.moment() });
    look(world, pull);
  },
  edit(world, pull, { pick, into, ...act }) {
    const comment = picked(peoplesComments(pull), pick);
    const by = act.by ?? comment?.author.login;
    if (!comment || !mayTouch(world, by, comment)) return;
    const earlier = pull.said.filter((said) => said.comment === comment.id);
    if (into === "reject" && earlier.some(({ kind }) => kind === "reject")) return;
    const bodies = { typo: `${comment.body}\n\nSorry`, talk: "Thanks", approve: "/approve", reject: "/reject No" };
    world.editComment(pull, comment.id, by, bodies[into]);
    for (const said of earlier) {
      said.edited = true;
      said.gone ||= into !== "typo";
      said.blurred ||= !pull.kept.recorded.has(said);
    }
    if (into === "reject")
      pull.said.push({ kind: "reject", by: comment.author.login, comment: comment.id, ...world.moment() });
    lookAgain(world, pull, comment);
  },
  delete(world, pull, { pick, ...act }) {
    const comment = picked(peoplesComments(pull), pick);
    const by = act.by ?? comment?.author.login;
    if (!comment || !mayTouch(world, by, comment)) return;
    world.deleteComment(pull, comment, by);
    for (const said of pull.said) if (said.comment === comment.id) said.gone = true;
    lookAgain(world, pull, comment);
  },
  /** With the summary, or with `pick` any comment of ours. */
  tamper(world, pull, { pick, how }) {
    const ours = pull.comments.filter(({ author }) => author.login === US);
    const comment = pick === undefined ? ours.find(({ id }) => id === pull.summary) : picked(ours, pick);
    if (!comment) return;
    const { shown } = pull.kept;
    const wasLost = pull.recordIsLost;
    const other = [...pull.checklists.values()].find((id) => id !== pull.checklists.get(comment.id)) ?? "review";
    const bodies = {
      "old-record": (shown.findLast(({ body }) => body.includes("### ✅")) ?? shown[0])?.body ?? RECORD,
      "no-marker": "Nothing to see",
      "other-id": comment.body.replace(/"id":"\w+"/, `"id":"${other}"`),
      garble: comment.body.replace("{", "{{"),
    };
    if (how === "delete") world.deleteComment(pull, comment, "pusher");
    else world.editComment(pull, comment.id, "pusher", bodies[how]);
    if (!wasLost && pull.recordIsLost) Object.assign(pull, { tampered: ++world.order, losses: pull.losses + 1 });
    // A further summary that is not cleared away yet takes the place of the first.
    const spare = pull.recordIsLost && pull.spares.get(pull.untouchedSummary);
    if (spare) Object.assign(pull, { summary: pull.untouchedSummary, kept: spare });
    lookAgain(world, pull, comment);
  },
  /** Takes the last box out of a checklist that is on record. */
  "drop-box"(world, pull, { pick }) {
    const written = pull.kept.shown.at(-1)?.order ?? 0;
    const lists = pull.comments.filter(
      ({ id, body }) => pull.checklists.has(id) && Number(id) < written && BOX.test(body),
    );
    const comment = picked(lists, pick);
    if (!comment) return;
    world.editComment(pull, comment.id, "pusher", comment.body.replace(BOX, ""));
    pull.shortened.add(comment.id);
    lookAgain(world, pull, comment);
  },
  tick(world, pull) {
    for (const { id, body } of pull.comments.filter(({ id }) => pull.checklists.has(id))) {
      if (!body.includes("- [ ]")) continue;
      world.editComment(pull, id, "reviewer", body.replaceAll("- [ ]", "- [x]"));
      (pull.shortened.has(id) ? pull.partlyTicked : pull.ticked).add(pull.checklists.get(id));
    }
  },
};
