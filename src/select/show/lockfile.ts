import { visible } from "./contents.ts";
import { type Entry, readEntries } from "./lockfile-formats.ts";
import { maskSecrets } from "./secrets.ts";

const MAX_SECTION_CHARS = 3000;
const MAX_LINE_CHARS = 240;
const ADDRESS = /\b(?:[a-z+]{2,12}:\/\/|git@|github:|file:)[^\s"',]+/g;
/** Where a package is described, as opposed to where it is downloaded from. */
const ABOUT = /sponsor|funding|opencollective|patreon|tidelift|"(homepage|issues|deprecated)"/;

interface Package {
  before: Entry[];
  after: Entry[];
}

/**
 * The packages that changed, in place of the diff. A new version explains a new checksum and a new address at the same
 * registry. Whatever no version explains is listed first, in the file's own words.
 */
export function summariseLockfile(path: string, before: string, after: string): string[] {
  const knownHosts = new Set<string>();
  for (const [address] of before.matchAll(ADDRESS)) knownHosts.add(hostOf(address));

  const versions = new Section("packages");
  const unexplained = new Section("changes of address, checksum or other detail");
  for (const [name, found] of changedPackages(path, before, after)) {
    const [was, is] = [versionsOf(found.before), versionsOf(found.after)];
    if (was === is || found.after.some(({ version }) => version === "")) {
      for (const line of linesOnlyIn(found.before, found.after))
        unexplained.add(`${name} ${was}, line removed: ${line}`);
      for (const line of linesOnlyIn(found.after, found.before)) unexplained.add(`${name} ${is}, line added: ${line}`);
      continue;
    }
    const dev = [...found.before, ...found.after].every(({ text }) => text.includes('"dev": true'));
    versions.add(`${name}: ${was || "(new)"} -> ${is || "(removed)"}${dev ? " (development only)" : ""}`);
    for (const address of strangeAddresses(name, found, knownHosts))
      unexplained.add(`${name} ${is} comes from ${address}`);
  }
  const lines = [...unexplained.lines(), ...versions.lines()];
  return lines.length > 0 ? lines : ["Only the order or the layout of its lines changed."];
}

function changedPackages(path: string, before: string, after: string): Map<string, Package> {
  const packages = new Map<string, Package>();
  const collect = (side: keyof Package, text: string, other: string) => {
    const unchanged = new Set<string>();
    for (const entry of readEntries(path, other)) unchanged.add(entry.text);
    for (const entry of readEntries(path, text)) {
      if (unchanged.has(entry.text)) continue;
      const found = packages.get(entry.name) ?? { before: [], after: [] };
      found[side].push(entry);
      packages.set(entry.name, found);
    }
  };
  collect("after", after, before);
  collect("before", before, after);
  return packages;
}

const versionsOf = (entries: Entry[]) => [...new Set(entries.map(({ version }) => version))].sort().join(", ");
const hostOf = (address: string) => address.split("/", 3).join("/");

function linesOnlyIn(entries: Entry[], others: Entry[]): string[] {
  const linesOf = (list: Entry[]) =>
    list.flatMap(({ text }) => text.split("\n").map((line) => line.trim().replace(/,$/, "")));
  const shared = new Set(linesOf(others));
  return linesOf(entries).filter((line) => /\w/.test(line) && !shared.has(line));
}

/** Addresses at a host that the package did not come from before, or that name some other package or version. */
function strangeAddresses(name: string, { before, after }: Package, knownHosts: Set<string>): string[] {
  const addressesOf = ({ text }: Entry) => (text.match(ADDRESS) ?? []).filter((address) => !ABOUT.test(address));
  const earlier = before.flatMap(addressesOf);
  const hosts = earlier.length > 0 ? new Set(earlier.map(hostOf)) : knownHosts;
  const loose = (text: string) => text.toLowerCase().replace(/[_.]/g, "-");
  return after.flatMap((entry) =>
    addressesOf(entry).filter((address) => {
      if (earlier.includes(address)) return false;
      const namesIt = [name, entry.version].every((part) => loose(address).includes(loose(part)));
      const isIndex = /\/(simple|crates\.io-index)\/?$/.test(address);
      return !(hosts.has(hostOf(address)) && !address.includes("git") && (namesIt || isIndex));
    }),
  );
}

/** Lines up to a size, and then only their number. */
class Section {
  readonly #subject: string;
  readonly #shown: string[] = [];
  #chars = 0;
  #more = 0;

  constructor(subject: string) {
    this.#subject = subject;
  }

  add(line: string): void {
    if (this.#chars > MAX_SECTION_CHARS) {
      this.#more++;
      return;
    }
    const masked = maskSecrets(line.slice(0, 10 * MAX_LINE_CHARS));
    const shown =
      masked.length > MAX_LINE_CHARS ? `${masked.slice(0, MAX_LINE_CHARS)}… (the rest is NOT SHOWN)` : masked;
    this.#shown.push(visible(shown));
    this.#chars += shown.length;
  }

  lines(): string[] {
    return this.#more === 0 ? this.#shown : [...this.#shown, `${this.#more} more ${this.#subject} are NOT SHOWN.`];
  }
}
