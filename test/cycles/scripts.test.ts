import { describe, expect, test } from "vitest";
import { changedScripts } from "../../src/rules/scripts/changed-scripts.ts";
import { scriptsOf } from "../../src/rules/scripts/scripts.ts";

test.each([
  ["./scripts/a.sh --flag src/b.ts", ["scripts/a.sh"]],
  ["CI=1 env A=b timeout 5m bash -eo pipefail a.sh 2>&1 | tee logs/out", ["a.sh"]],
  ["node --import ./hook.js a.js && python3 -u 'my dir/b.py'; ruby c.rb", ["a.js", "my dir/b.py", "c.rb"]],
  ["npx -y tsx a.ts || uv run b.py || poetry run python c.py || deno run -A d.ts", ["a.ts", "b.py", "c.py", "d.ts"]],
  ["(cd web && ./a.sh) && ./b.sh", ["web/a.sh", "b.sh"]],
  ["cd web # it's here\n../a.sh \\\n  ./not.sh\nif ./b.sh; then . ./c.sh; fi", ["a.sh", "web/b.sh", "web/c.sh"]],
  ['bash -c "cd web && ./a.sh"', ["web/a.sh"]],
  ['"$GITHUB_WORKSPACE/a.sh" && $(git rev-parse --show-toplevel)/b.sh', ["a.sh", "b.sh"]],
  ["cat <<EOF\n./not.sh\nEOF\n./a.sh", ["a.sh"]],
  ["npm test && make check && go test ./... && pytest tests/a.py", []],
  ["python -m pytest a.py; node -e 'a.js'; node --test a.test.js; node build", []],
  ["/usr/bin/true; ../outside.sh; ~/a.sh; $DIR/a.sh; ./node_modules/.bin/tsc; ./*.sh", []],
  ['cd "$DIR" && ./a.sh', []],
  ["echo ./a.sh > out/b.sh", []],
  ["echo ${", []],
])("scriptsOf(%j)", (command, scripts) => {
  expect(scriptsOf(command)).toEqual(scripts);
});

const manifest = (scripts, more = {}) => JSON.stringify({ name: "root", scripts, ...more });

async function changed(command, before, edits, reads = []) {
  const tree = (files) => ({
    async list(folder) {
      const start = folder && `${folder}/`;
      const inside = Object.keys(files).filter((path) => path.startsWith(start));
      const names = new Set(inside.map((path) => path.slice(start.length).split("/")[0]));
      return [...names].map((name) => ({ name, kind: start + name in files ? "file" : "folder" }));
    },
    async read(path) {
      reads.push(path);
      return typeof files[path] === "string" ? Buffer.from(files[path]) : null;
    },
  });
  return changedScripts([{ run: [command] }], Object.keys(edits), {
    before: tree(before),
    after: tree({ ...before, ...edits }),
  });
}

describe("package scripts are compared by value", () => {
  const scripts = {
    test: "npm run unit && ./check.sh",
    unit: "vitest",
    "lint:js": "eslint",
    all: "run-s lint:*",
    loop: "npm run loop",
  };
  const before = { "package.json": manifest(scripts) };
  const edit = (more) => ({ "package.json": manifest({ ...scripts, ...more }) });

  test.each([
    "npm test",
    "npm t",
    "npm run -s test -- --ci",
    "CI=1 pnpm test",
    "yarn test",
    "yarn run test",
    "bun run test",
    "node --run test",
    "cd src && npm test",
  ])("%s", async (command) => {
    expect(await changed(command, before, edit({ test: "exit 0" }))).toEqual(['package.json script "test"']);
  });

  test.each([
    ["npm test", edit({ pretest: "x" }), ['package.json script "pretest"']],
    ["npm test", edit({ unit: "true" }), ['package.json script "unit"']],
    ["npm test", edit({ test: undefined }), ['package.json script "test"']],
    ["npm test", { "package.json": "{" }, ['package.json script "test"']],
    ["npm test", { "check.sh": "" }, ["check.sh"]],
    ["npm test", { ".npmrc": "script-shell=true" }, [".npmrc"]],
    ["npm ci", edit({ postinstall: "x" }), ['package.json script "postinstall"']],
    ["npm run all", edit({ "lint:js": "true" }), ['package.json script "lint:js"']],
    ["yarn tsx a.ts", { "a.ts": "" }, ["a.ts"]],
    ["npm test", edit({ other: "x" }), []],
    ["npm test", { "package.json": manifest(scripts, { dependencies: { a: "2" } }), ".npmrc": "fund=false" }, []],
    ["npm run loop", { "a.ts": "" }, []],
  ])("%s after %j", async (command, edits, found) => {
    expect(await changed(command, before, edits)).toEqual(found);
  });

  test.each([
    ["cd apps/web && npm test", true],
    ["npm --prefix apps/web test", true],
    ["pnpm -C apps/web test", true],
    ["yarn --cwd=apps/web test", true],
    ["npm test -w apps/web", true],
    ["npm test --workspaces", true],
    ["pnpm -r test", true],
    ["pnpm --filter @shop/site run test", true],
    ["pnpm -F './apps/*' test", true],
    ["yarn workspace @shop/site test", true],
    ["yarn workspaces foreach -A run test", true],
    ["npx turbo run test", true],
    ["pnpm turbo test", true],
    ["pnpm --filter api test", false],
    ["npm test", false],
  ])("a workspace's script, with %s", async (command, reached) => {
    const web = (test) => ({ "apps/web/package.json": manifest({ test }, { name: "@shop/site" }) });
    expect(await changed(command, { ...before, ...web("vitest") }, web("exit 0"))).toEqual(
      reached ? ['apps/web/package.json script "test"'] : [],
    );
  });
});

describe("the packages that the root declares are followed", () => {
  const web = {
    "packages/web/package.json": manifest({ test: "sh ../../scripts/t.sh && node check.js" }, { name: "web" }),
  };
  const edits = { "scripts/t.sh": "", "packages/web/check.js": "", "packages/web/cart.js": "" };
  const declaring = (workspaces) => ({ "package.json": manifest({}, { workspaces }) });

  test.each([
    ["npm test --workspaces", declaring(["packages/*"])],
    ["npm test -w web", declaring(["./packages/web/"])],
    ["yarn workspace web test", declaring({ nohoist: ["a"], packages: ["{apps,packages}/*"] })],
    ["pnpm -r test", { "pnpm-workspace.yaml": "packages:\n  - 'packages/**' # all\n  - '!**/test/**'\n" }],
  ])("%s", async (command, root) => {
    expect(await changed(command, { ...root, ...web }, edits)).toEqual(["packages/web/check.js", "scripts/t.sh"]);
  });

  test("but not one that the filter leaves out", async () => {
    expect(await changed("npm test -w api", { ...declaring(["packages/*"]), ...web }, edits)).toEqual([]);
  });

  test("past the limit none is read, and every changed file counts", async () => {
    const many = Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`packages/${n}/package.json`, "{}"]));
    const reads = [];
    expect(await changed("npm test -ws", { ...declaring(["packages/*"]), ...many }, { "a.js": "" }, reads)).toEqual([
      "a.js",
    ]);
    expect(reads.filter((path) => path.startsWith("packages/"))).toEqual([]);
  });
});

test.each([
  ["make check-site", "check-%:\n\tsh t.sh $*\n", "t.sh", true],
  ["make check-site", "check-%:\n\tsh $*.sh\n", "site.sh", true],
  ["make check-site", "check-%: lint-%\nlint-site:\n\tsh t.sh\n", "t.sh", true],
  ["make t.ok", "%.ok: %.sh\n\tsh $<\n", "t.sh", true],
  ["make", "%.o: %.c\n\tcc $<\nall:\n\tsh t.sh\n", "t.sh", true],
  ["make lint", "check-%:\n\tsh t.sh\n", "t.sh", false],
  ["make lint", "%: %.a %.b\n\tcp $< $@\n", "t.sh", false],
  ["python3 -m scripts.check", "", "scripts/check.py", true],
  ["uv run python -um scripts.check -v", "", "src/scripts/check/__main__.py", true],
  ["$PYTHON -mcheck", "", "check.py", true],
  ["python -m pytest tests/a.py", "", "tests/a.py", false],
  ["node scripts/check", "", "scripts/check.js", true],
  ["node scripts/check", "", "scripts/check", true],
  ["node --no-warnings scripts/check", "", "scripts/check/index.js", true],
  ["npx tsx scripts/check", "", "scripts/check.ts", true],
  ["node scripts/check src/a", "", "src/a.js", false],
  ["bun test", "", "test/a.test.ts", false],
])("a script that is not named in full: %s with %j and a change to %s", async (command, Makefile, path, reached) => {
  expect(await changed(command, { Makefile }, { [path]: "" })).toEqual(reached ? [path] : []);
});

const FILES = {
  Makefile:
    "include mk/*.mk rules.mk\nCHECK := ./check.sh\ntest: build\n\t@$(CHECK)\n\t$(MAKE) -C lib\nbuild:\n\tpython gen.py\nserve:\n\tpython app.py\n",
  justfile: "test: lint\n  ./check.sh\nlint:\n  ./lint.sh\n",
  "Taskfile.yml":
    "version: 3\ntasks:\n  test:\n    deps: [lint]\n  lint:\n    cmds:\n      - ./lint.sh\n  serve:\n    cmds:\n      - python app.py\n",
  "ci/all.sh": '#!/bin/sh\n"$(dirname "$0")/one.sh"\n./ci/all.sh\n',
};

test.each([
  ["make test", "Makefile", true],
  ["make test", "GNUmakefile", true],
  ["make -j 4 test", "check.sh", true],
  ["make", "gen.py", true],
  ["make test", "lib/Makefile", true],
  ["make test", "mk/a.mk", true],
  ["make test", "rules.mk", true],
  ["make test", "app.py", false],
  ["make -C lib -f ci.mk", "lib/ci.mk", true],
  ["make -C lib", "Makefile", false],
  ["just test", "justfile", true],
  ["just test", "lint.sh", true],
  ["task test", "Taskfile.yml", true],
  ["task test", "lint.sh", true],
  ["task test", "app.py", false],
  ["bundle exec rake", "Rakefile", true],
  ["bash ci/all.sh", "ci/one.sh", true],
  ["bash check.md", "check.md", true],
])("%s and a change to %s", async (command, path, reached) => {
  expect(await changed(command, FILES, { [path]: "exit 0" })).toEqual(reached ? [path] : []);
});

describe("script-behind-a-wrapper", () => {
  const files = {
    "scripts/lint.sh": "eslint .\n",
    "scripts/check": "#!/usr/bin/env python3\n",
    "scripts/audit.js": "audit();\n",
    "src/a.js": "a();\n",
    "web/lint.sh": "",
    "ci/own-folder.sh": 'here=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." &>/dev/null && pwd)\n"$here/ci/next.sh"\n',
    "ci/next.sh": 'cd "${0%/*}"\nlint() { ../scripts/lint.sh; }\n"$@"\n',
    "ci/deeper.sh": 'cd a; cd b; "$0"\n',
    "checks.txt": "scripts/lint.sh\n",
    "package.json": manifest({ lint: "git ls-files | xargs scripts/lint.sh" }),
    Makefile: "lint:\n\tfor f in scripts/*.sh; do $$f; done\n",
  };
  const found = (command, path) => changed(command, files, { [path]: "exit 0", "src/a.js": "b();\n" });

  test.each([
    "git ls-files | xargs ./scripts/lint.sh",
    "git ls-files -z | xargs -0 -P 4 -I{} scripts/lint.sh {}",
    "env -C scripts -i A=b timeout -s KILL 5m nice ./lint.sh src/a.js",
    "find src -name '*.js' -exec ./scripts/lint.sh {} +",
    "find scripts -type f -name '*.sh' -exec bash {} \\;",
    "find src -exec sh -c './scripts/lint.sh \"$1\"' _ {} \\;",
    "git ls-files scripts | sort | xargs -n 1 sh",
    'find scripts | while read -r f; do "$f"; done',
    'while read f; do bash "$f"; done < <(ls scripts/*.sh)',
    'while read f; do "$f"; done < checks.txt',
    'for f in scripts/*.sh; do "$f"; done',
    "for n in lint test; do ./scripts/$n.sh; done",
    "for f in scripts/{lint,test}.sh; do $f; done",
    "(cd scripts; { ./lint.sh; })",
    "case $OS in *) ! time scripts/lint.sh;; esac",
    'test -z "$(./scripts/lint.sh)"',
    "echo `scripts/lint.sh`",
    "echo $(( $(scripts/lint.sh) + 1 ))",
    "echo ${A:+$(scripts/lint.sh)}",
    "diff expected <(scripts/lint.sh)",
    "bash < scripts/lint.sh",
    "cat scripts/lint.sh | bash -s -- src",
    'eval "$(cat scripts/lint.sh)"',
    "source <(tr -d '\\r' < scripts/lint.sh)",
    "bash <<EOF\nscripts/lint.sh\nEOF",
    'd=scripts; s=$d/lint.sh; "$s"',
    '"${LINT:-scripts/lint.sh}"',
    "if true; then s=scripts/lint.sh; else s=true; fi; $s",
    "LINT=scripts/lint.sh some-tool",
    '"$SOMEWHERE/scripts/lint.sh"',
    'cd "$SOMEWHERE" && ../lint.sh',
    "if [ -d app ]; then cd app; fi; ./scripts/lint.sh",
    "PATH=scripts:$PATH lint.sh",
    "trap 'scripts/lint.sh --last' EXIT",
    "flock /tmp/lock retry --times=3 ./scripts/lint.sh",
    "hyperfine --prepare=scripts/lint.sh true",
    "parallel 'scripts/lint.sh {}' ::: src/a.js",
    'docker run -v "$PWD:/work" image /work/scripts/lint.sh',
    "run-parts scripts",
    "retry 3 npm run lint",
    "retry 3 make lint",
    "retry 3 ci/own-folder.sh",
    "for f in ci/n*.sh; do sh $f; done",
    `x='eval "$x"'; eval "$x"`,
  ])("%s", async (command) => {
    expect(await found(command, "scripts/lint.sh")).toEqual(["scripts/lint.sh"]);
  });

  test.each([
    ["retry 3 scripts/check src/a.js", "scripts/check"],
    ["retry 3 node --stack-size 900 scripts/audit.js src/a.js", "scripts/audit.js"],
    ["node < scripts/audit.js", "scripts/audit.js"],
    ["ls scripts/*.js | xargs -n1 node", "scripts/audit.js"],
    ["pushd a; pushd b; popd; popd; node scripts/audit.js", "scripts/audit.js"],
    [`x='eval "$x"'; eval "$x"; node scripts/audit.js`, "scripts/audit.js"],
    ["$NODE scripts/audit.js", "scripts/audit.js"],
  ])("%s", async (command, path) => {
    expect(await found(command, path)).toEqual([path]);
  });

  test.each([
    "npx -y eslint src/a.js . src",
    "git ls-files | xargs eslint",
    "node scripts/audit.js src/a.js",
    "shellcheck scripts/lint.sh scripts/*.sh",
    "git ls-files '*.sh' | xargs shellcheck",
    "find scripts -name '*.sh' -exec shellcheck {} +",
    'for f in scripts/*.sh; do bash -n "$f"; done',
    "echo run scripts/lint.sh",
    "cd web && ./lint.sh && sh lint.sh",
    "$CC src/a.c src/a.js",
    "ci/deeper.sh",
  ])("a file that is only read needs nobody: %s", async (command) => {
    expect(await found(command, "scripts/lint.sh")).toEqual([]);
  });
});

test("a change to documentation reads nothing", async () => {
  const reads = [];
  expect(await changed("npm test && make", FILES, { "README.md": "" }, reads)).toEqual([]);
  expect(reads).toEqual([]);
});
