// No library does this job. picomatch and minimatch make a regular expression, which backtracks: `*-*-*-*-*.snap` stalls
// on a name full of dashes, and a pull request chooses its file names. Engines that never backtrack, such as RE2, refuse
// the lookaheads in those expressions. A time limit has no safe answer: a match selects a cycle, but also excludes a
// path, or gives a branch the main check's name.
// Here each piece of a glob is tried once, from all the places in the path that the pieces before it reach.

/** Both lists of places are in ascending order. */
type Step = (path: string, from: number[]) => number[];

/** It opens with `{`, `(`, or an extended glob's `@(`, `?(`, `+(`, `*(` or `!(`. */
type Group = { open: string; choices: Step[][] };

const TOKEN = /\\.|(?<![^/{,(|])\*{2,}\/|[@?+*!]\(|\*+|\[[!^]?.[^\]/]{0,200}\]|\{\w\.\.\w\}|[\w./-]+|./gs;
const LOOPS = /^[+*!]/;

const ascending = (places: Iterable<number>): number[] => [...new Set(places)].sort((a, b) => a - b);

function literal(text: string): Step {
  return (path, from) => from.filter((at) => path.startsWith(text, at)).map((at) => at + text.length);
}

function oneCharacter(allowed: RegExp): Step {
  return (path, from) => from.filter((at) => path[at] !== "/" && allowed.test(path.charAt(at))).map((at) => at + 1);
}

function anyUpTo(stop: string | null): Step {
  return (path, from) => {
    const to: number[] = [];
    for (let at of from) {
      if (at <= (to.at(-1) ?? -1)) continue;
      to.push(at);
      while (at < path.length && path[at] !== stop) to.push(++at);
    }
    return to;
  };
}

function inTurn(steps: Step[]): Step {
  return (path, from) => steps.reduce((places, step) => (places.length > 0 ? step(path, places) : places), from);
}

function either(...steps: Step[]): Step {
  return (path, from) => ascending(steps.flatMap((step) => step(path, from)));
}

function repeated(step: Step): Step {
  return (path, from) => {
    const reached = new Set(from);
    for (const at of reached) for (const next of step(path, [at])) reached.add(next);
    return ascending(reached);
  };
}

function anyNameBut(step: Step): Step {
  return (path, from) =>
    ascending(
      from.flatMap((at) => {
        const refused = new Set(step(path, [at]));
        return STAR(path, [at]).filter((end) => !refused.has(end));
      }),
    );
}

const NOTHING = literal("");
const STAR = anyUpTo("/");
const GLOBSTAR = anyUpTo(null);
const FOLDERS = either(NOTHING, inTurn([GLOBSTAR, literal("/")]));

/** Brackets are a set of characters, and also themselves, as in the route app/[...slug]. */
function brackets(token: string): Step {
  try {
    const set = token.slice(1, -1).replace(/^!/, "^").replace("]", "\\]");
    return either(literal(token), oneCharacter(new RegExp(`[${set}]`)));
  } catch {
    return literal(token);
  }
}

function stepOf(token: string): Step {
  if (token === "?") return oneCharacter(/./s);
  if (token.startsWith("*")) return token === "*" ? STAR : token.endsWith("/") ? FOLDERS : GLOBSTAR;
  if (/^\[./s.test(token)) return brackets(token);
  if (/^\{./.test(token)) return brackets(`[${token[1]}-${token[4]}]`);
  return literal(token.replace(/^\\(?=.)/s, ""));
}

function closeGroup({ open, choices }: Group, close: string, inLoop: boolean): Step {
  const one = either(...choices.map(inTurn));
  // With nothing to choose between they are part of a name, as in app/(shop).
  if (open.length === 1 && choices.length === 1) return inTurn([literal(open), one, literal(close)]);
  if (!LOOPS.test(open)) return open === "?(" ? either(NOTHING, one) : one;
  // Each loop in a loop would multiply the time.
  if (inLoop) return STAR;
  if (open === "!(") return anyNameBut(one);
  return open === "*(" ? repeated(one) : inTurn([one, repeated(one)]);
}

/** Gives the lengths of the beginnings of a path that the glob matches. A group that is never closed matches none. */
export function compileGlob(glob: string): (path: string) => number[] {
  const whole: Step[] = [];
  const groups: Group[] = [];
  /** Most paths lack one of these, which is quick to see. */
  const words: string[] = [];
  const add = (step: Step) => (groups.at(-1)?.choices.at(-1) ?? whole).push(step);
  for (const [token] of glob.matchAll(TOKEN)) {
    const group = groups.at(-1);
    const [between, close] = group?.open === "{" ? ",}" : "|)";
    if (/^(?:\{|[@?+*!]?\()$/.test(token)) groups.push({ open: token, choices: [[]] });
    else if (group && token === between) group.choices.push([]);
    else if (group && token === close) {
      groups.pop();
      const inLoop = groups.some(({ open }) => LOOPS.test(open));
      add(closeGroup(group, token, inLoop));
    } else add(stepOf(token));
    if (!group && /^[\w./-]+$/.test(token)) words.push(token);
  }
  const match = inTurn(whole);
  return (path) => (groups.length === 0 && words.every((word) => path.includes(word)) ? match(path, [0]) : []);
}
