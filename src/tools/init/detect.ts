import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { decodeText } from "../../base/decode.ts";
import { detectNode } from "./detect-node.ts";
import { detectPython, PYTHON_FILES } from "./detect-python.ts";
import { missingPrograms } from "./make-targets.ts";
import { type Detector, type RootFiles, run, type Toolchain, uses } from "./toolchain.ts";

export const ALL_BUT_DOCS = ["**", "!*.{md,rst}", "!docs", "!LICENSE"];

const detectGo: Detector = (files) => {
  if (!files.has("go.mod")) return null;
  return {
    name: "Go",
    setup: [uses("actions/setup-go@v6", { "go-version-file": "go.mod", cache: "false" })],
    commands: { tests: "go test ./...", lint: "go vet ./..." },
    paths: ["*.go", "**/go.{mod,sum,work}", "**/testdata"],
  };
};

const detectRust: Detector = (files) => {
  if (!files.has("Cargo.toml")) return null;
  const scope = /^\[workspace\]/m.test(files.text("Cargo.toml")) ? " --workspace" : "";
  return {
    name: "Rust",
    // GitHub's runners have rustup, which obeys rust-toolchain.toml.
    setup: [run("rustup toolchain install && rustup component add clippy")],
    commands: { tests: `cargo test${scope}`, lint: `cargo clippy${scope} --all-targets -- -D warnings` },
    paths: ["*.{rs,toml}", "Cargo.lock"],
  };
};

const GRADLE_FILES = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

const detectJava: Detector = (files) => {
  const gradle = GRADLE_FILES.some((name) => files.has(name));
  if (!gradle && !files.has("pom.xml")) return null;
  const [wrapper, installed] = gradle ? ["gradlew", "gradle"] : ["mvnw", "mvn"];
  const program = files.has(wrapper) ? `./${wrapper}` : installed;
  const build = [...GRADLE_FILES, "pom.xml"].map((name) => files.text(name)).join("\n");
  const spotless = gradle ? "spotlessCheck" : "-B spotless:check";
  const version = /^\d+/.exec(files.text(".java-version").replace(/^1\./, ""))?.[0] ?? "21";
  return {
    name: "Java",
    setup: [uses("actions/setup-java@v5", { distribution: "temurin", "java-version": version })],
    commands: {
      tests: gradle ? `${program} test` : `${program} -B test`,
      lint: build.includes("spotless") ? `${program} ${spotless}` : undefined,
    },
    paths: ["*.{java,kt,kts,groovy,scala,gradle,xml,properties,toml}", "**/src/*/resources"],
  };
};

const detectRuby: Detector = (files) => {
  if (!files.has("Gemfile")) return null;
  const rake = files.has("Rakefile") && files.has("test") ? "bundle exec rake test" : undefined;
  const hasVersion = files.has(".ruby-version") || files.has(".tool-versions");
  return {
    name: "Ruby",
    setup: [uses("ruby/setup-ruby@v1", hasVersion ? {} : { "ruby-version": "ruby" }), run("bundle install")],
    commands: {
      tests: files.has(".rspec") || files.has("spec") ? "bundle exec rspec" : rake,
      lint: files.has(".rubocop.yml") ? "bundle exec rubocop" : undefined,
    },
    paths: ["*.{rb,rake,erb,gemspec}", "Gemfile", "Gemfile.lock", "Rakefile"],
  };
};

/** `others` are the toolchains whose set-up the workflow has. */
function detectMake(files: RootFiles, others: Toolchain[]): Toolchain {
  const text = ["GNUmakefile", "makefile", "Makefile"].map((name) => files.text(name)).join("\n");
  const setup = others.flatMap((one) => one.setup).join("\n");
  // pip puts what it installs on the path.
  const listed = setup.includes("pip install") ? PYTHON_FILES.map((name) => files.text(name)) : [];
  const warnings: string[] = [];
  const command = (...targets: string[]) => {
    const target = targets.find((name) => new RegExp(`^(?:[\\w-]+ )*${name}(?: [\\w-]+)* *:(?!=)`, "m").test(text));
    const missing = target ? missingPrograms(text, target, [setup, ...listed].join("\n")) : [];
    if (missing.length === 0) return target && `make ${target}`;
    warnings.push(
      `No starter runs "make ${target}": it calls ${missing.join(" and ")}, which the workflow does not install. Add that to its set-up steps, and then write "Run: make ${target}".`,
    );
    return undefined;
  };
  const commands = { tests: command("test", "tests", "check"), lint: command("lint") };
  return { name: "Make", setup: [], commands, paths: ALL_BUT_DOCS, warnings };
}

export function detectToolchains(root: string): Toolchain[] {
  const files = rootFiles(root);
  const found = [detectNode, detectPython, detectGo, detectRust, detectJava, detectRuby].flatMap(
    (detect) => detect(files) ?? [],
  );
  const make = detectMake(files, found);
  const [only, ...others] = found;
  if (!make.commands.tests && !make.commands.lint && !make.warnings?.length) return found;
  if (!only) return [make];
  if (others.length > 0) return found.some(({ commands }) => commands.tests) ? found : [...found, make];

  // A make target is what the team really runs, whereas `go test ./...` is our guess. A package script is no guess.
  const [first, second] = only.name === "Node" ? [only.commands, make.commands] : [make.commands, only.commands];
  const commands = { ...only.commands, tests: first.tests ?? second.tests, lint: first.lint ?? second.lint };
  return [{ ...only, commands, paths: [...only.paths, "Makefile"], warnings: make.warnings }];
}

function rootFiles(root: string): RootFiles {
  const names = new Set(readdirSync(root));
  return {
    has: (name) => names.has(name),
    // A folder of that name, or a broken link, tells us nothing.
    text: (name) => (names.has(name) && attempt(() => decodeText(readFileSync(join(root, name))))) || "",
  };
}
