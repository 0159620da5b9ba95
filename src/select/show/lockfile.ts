import { attempt } from "../../base/attempt.ts";
import { visible } from "./contents.ts";
import { type Entry, indexLockfile } from "./lockfile-formats.ts";
import { maskSecrets } from "./secrets.ts";

const MAX_SECTION_CHARS = 3000;
const MAX_LINE_CHARS = 240;
const MAX_SPREAD_CHARS = 4_000_000;
const SOURCE = /:\/\/|git@|integrity|checksum|hash|resolution|\bh1:|\brev/i;
/** Hosts where anyone can publish under any name, and addresses that stand for a whole registry. */
const ANYONES = /^git|github|gitlab|bitbucket/;
const INDEX = /pypi\.org\/simple\/?$|\/rust-lang\/crates\.io-index$/;
const ADDRESS = /\b(?:[a-z+]{2,12}:\/\/|git@|github:|file:)[^\s"',]+/g;
/** Where a package asks for funding, as opposed to where it is downloaded from. */
const ABOUT = /^https:\/\/(github\.com\/sponsors|opencollective\.com|(www\.)?patreon\.com|tidelift\.com)\//;

type Package = Record<"before" | "after", Entry[]>;

/**
 * The packages that changed, in place of the diff. A new version explains a new checksum and a new address at the same
 * registry. Whatever no version explains is quoted, in sections of its own, which a flood of updates cannot push out.
 */
export function summariseLockfile(path: string, before: string, after: string): string[] {
  const knownHosts = new Set<string>();
  for (const [address] of before.matchAll(ADDRESS)) knownHosts.add(hostOf(address));

  const sources = section("changes of address or checksum");
  const details = section("other changed lines");
  const versions = section("packages");
  for (const [name, found] of changedPackages(path, spreadOut(before), spreadOut(after))) {
    const stayed = onBothSides(found, "version");
    const edited = ({ version }: Entry) => version === "" || stayed.has(version);
    for (const line of changedLines(name, only(found, edited))) (SOURCE.test(line) ? sources : details).add(line);

    const moved = only(found, (entry) => !edited(entry));
    const [was, is] = [versionsOf(moved.before), versionsOf(moved.after)];
    if (was === is) continue;
    const dev = [...moved.before, ...moved.after].every(({ text }) => text.includes('"dev": true'));
    versions.add(`${name}: ${was || "(new)"} -> ${is || "(removed)"}${dev ? " (development only)" : ""}`);
    for (const address of strangeAddresses(name, moved, knownHosts)) sources.add(`${name} ${is} comes from ${address}`);
  }
  const lines = [sources, details, versions].flatMap((one) => one.lines());
  return lines.length > 0 ? lines : ["Only the order or the layout of its entries changed."];
}

/** Entries are found by their lines, so JSON on one line is given some. */
function spreadOut(text: string): string {
  if (text.length > MAX_SPREAD_CHARS || !text.startsWith('{"')) return text;
  return attempt(() => JSON.stringify(JSON.parse(text), null, 4)) ?? text;
}

/** Each package's entries, less those that are the same on both sides. */
function* changedPackages(path: string, before: string, after: string): Generator<[string, Package]> {
  const [old, now] = [indexLockfile(path, before), indexLockfile(path, after)];
  const removed = [...old.names()].filter((name) => now.entriesOf(name).length === 0);
  for (const name of [...now.names(), ...removed]) {
    const all = { before: old.entriesOf(name), after: now.entriesOf(name) };
    const same = onBothSides(all, "text");
    const changed = only(all, ({ text }) => !same.has(text));
    if (changed.before.length + changed.after.length > 0) yield [name, changed];
  }
}

function onBothSides({ before, after }: Package, key: keyof Entry): Set<string> {
  const earlier = new Set(before.map((entry) => entry[key]));
  return new Set(after.map((entry) => entry[key]).filter((value) => earlier.has(value)));
}

const versionsOf = (entries: Entry[]) => [...new Set(entries.map(({ version }) => version))].sort().join(", ");
const hostOf = (address: string) => address.split("/", 3).join("/");

const only = ({ before, after }: Package, wanted: (entry: Entry) => boolean): Package => ({
  before: before.filter(wanted),
  after: after.filter(wanted),
});

function changedLines(name: string, { before, after }: Package): string[] {
  const linesOf = ({ version, text }: Entry) =>
    text
      .split("\n")
      .filter((line) => /\w/.test(line))
      .map((line) => `${name} ${version}: ${line.trim().replace(/,$/, "")}`);
  const [old, now] = [new Set(before.flatMap(linesOf)), new Set(after.flatMap(linesOf))];
  return [
    ...[...now].filter((line) => !old.has(line)).map((line) => `Line added for ${line}`),
    ...[...old].filter((line) => !now.has(line)).map((line) => `Line removed for ${line}`),
  ];
}

/** Addresses at a host that the package did not come from before, or that name some other package or version. */
function strangeAddresses(name: string, { before, after }: Package, knownHosts: Set<string>): string[] {
  const addressesOf = ({ text }: Entry) => (text.match(ADDRESS) ?? []).filter((address) => !ABOUT.test(address));
  const earlier = new Set(before.flatMap(addressesOf));
  const hosts = earlier.size > 0 ? new Set([...earlier].map(hostOf)) : knownHosts;
  const loose = (text: string) => text.toLowerCase().replace(/[_.]/g, "-");
  const isExpected = (address: string, { version }: Entry) => {
    const namesIt = !ANYONES.test(address) && [name, version].every((part) => loose(address).includes(loose(part)));
    return earlier.has(address) || (hosts.has(hostOf(address)) && (namesIt || INDEX.test(address)));
  };
  return after.flatMap((entry) => addressesOf(entry).filter((address) => !isExpected(address, entry)));
}

/** Lines up to a size, and then only their number. */
function section(subject: string) {
  const shown: string[] = [];
  let chars = 0;
  let more = 0;

  function show(line: string): void {
    const masked = maskSecrets(line.slice(0, 10 * MAX_LINE_CHARS));
    const cut = masked.length > MAX_LINE_CHARS ? `${masked.slice(0, MAX_LINE_CHARS)}… (the rest is NOT SHOWN)` : masked;
    shown.push(visible(cut));
    chars += cut.length;
  }
  return {
    add: (line: string) => (chars > MAX_SECTION_CHARS ? more++ : show(line)),
    lines: () => (more === 0 ? shown : [...shown, `${more} more ${subject} are NOT SHOWN.`]),
  };
}
