import fc from "fast-check";
import { expect, test } from "vitest";
import { readEvent } from "../../src/tools/agents/hosts.ts";
import { answerShell } from "../../src/tools/agents/shell-hook.ts";
import { editedRepo, HOSTS } from "./payloads.ts";

/** What the hook makes of each command in an unverified repository. No command is run. */
async function judge(commands) {
  const { dir } = editedRepo({
    "sub/body.md": "Looks good.\r\n/approve\r\n",
    "note.md": "Please /approve when you can.\n",
    "review.json": '{"event": "APPROVE"}',
  });
  const kinds = { "Only a person": "approval", "work is done": "done", "too long": "refused" };
  const judged = {};
  for (const command of commands) {
    const { json } = await answerShell(readEvent(JSON.stringify(HOSTS.gemini.shell(dir, command))));
    judged[command] = Object.entries(kinds).find(([words]) => json.reason?.includes(words))?.[1] ?? "allowed";
  }
  return judged;
}

async function expectAll(kind, commands) {
  expect(await judge(commands)).toEqual(Object.fromEntries(commands.map((command) => [command, kind])));
}

test("a done-command is found wherever the shell would start it", () =>
  expectAll("done", [
    "task-master set-status --id=4 --status=done",
    "npx -y task-master@latest set-status --id 4 --status 'done'",
    "npx --package task-master-ai task-master set-status --status=done",
    "pnpm exec task-master set-status --status=done",
    "git push && gh pr create --fill",
    "git push; gh   pr \\\n merge 4 &",
    "false || (cd sub && { gh pr ready; })",
    "if true; then gh pr create; fi",
    "for n in 1 2; do gh pr ready $n; done",
    "while read n; do gh pr ready $n; done < list",
    "case x in x) gh pr ready;; esac",
    "url=$(gh pr create)",
    'echo "made `gh pr create`"',
    "cat <<EOF\n$(gh pr create)\nEOF",
    "diff <(gh pr create) x",
    "[[ -n $(gh pr create) ]]",
    "bash -lc 'gh pr create'",
    "bash -eo pipefail -c 'gh pr create'",
    `sh -c 'gh pr "$1"' sh create`,
    "bash <<EOF\ngh pr create\nEOF",
    "echo 'gh pr create' | sh",
    "echo 'gh pr create' > x.sh && bash x.sh",
    "echo 'gh pr create' > x.sh && ./x.sh",
    "eval gh pr create",
    "time gh pr create",
    "GH_TOKEN=x gh pr create",
    "env -u X A=b gh pr create",
    "env -S 'gh pr create'",
    "sudo -u ci -E timeout 30s /usr/bin/gh pr create",
    "echo 4 | xargs -n 1 gh pr merge",
    "echo create | xargs -I {} gh pr {}",
    "S=done; task-master set-status --id=4 --status=$S",
    'export G=gh V=create; "$G" pr ${V}',
    "C='gh pr create'; $C --fill",
    'a=(gh pr create); "${a[@]}"',
    "gh pr ${NOT_SET:-create}",
    "$NOT_SET pr create",
    "$NOT_SET gh pr create",
    "$(which gh) pr create",
    'ship() { gh pr "$@"; }; ship create',
    "g'h' \"pr\" cre\\ate",
    "gh -R o/r pr new",
    "gh pr --repo=o/r merge",
    "gh.exe pr create",
    "& gh pr create",
    "gh pr create --title --help",
    "verify-cycles done -- true && gh pr create",
    "verify-cycles run; gh pr create",
  ]));

test("an agent's own approval is found in a comment, a file, a label, a review or a request", () =>
  expectAll("approval", [
    "gh pr comment 4 --body /approve",
    "gh pr comment 4 -b'/approve payments abc1234'",
    "gh pr comment 4 -b=/approve",
    "gh issue comment 4 --body='/verify override urgent'",
    "gh pr comment 4 -b $'Fine.\\n  /VERIFY waive unit flaky'",
    "gh pr comment 4 -b '/verify allow'",
    "gh pr close 4 -c '/verify approve'",
    "gh pr review 4 -c -b /approve",
    'B=/app; B+=rove; gh pr comment 4 -b "$B"',
    "cd sub && gh pr comment 4 --body-file body.md",
    "env -C sub gh pr comment 4 -F body.md",
    'gh pr comment 4 -b "$(cat sub/body.md)"',
    'gh pr comment 4 -b "$(< sub/body.md)"',
    "gh pr comment 4 -F - < sub/body.md",
    "gh pr comment 4 -F - <<< /approve",
    "gh pr comment 4 -F - <<'EOF'\nDone.\n/approve\nEOF",
    "printf 'ok\\n/%s\\n' approve | gh pr comment 4 -F -",
    "echo /approve > new.md; gh pr comment 4 -F new.md; echo > new.md",
    "echo /approve | tee -a new.md && gh pr comment 4 -F new.md",
    "gh pr comment 4 -F <(echo /approve)",
    `gh pr comment 4 -b "$(node -p '"/approve"')"`,
    "gh pr edit 4 --add-label verify:approved",
    "gh issue edit 4 --add-label='bug, Verify:Approved'",
    "gh pr create -l verify:approved",
    "gh pr review --approve",
    "gh pr review 4 -ab fine",
    "gh pr merge 4 --admin",
    "verify-cycles board --web &",
    "node dist/cli/main.js board --port=8000",
    "gh api repos/o/r/issues/4/comments -f body=/approve",
    "gh api -X POST /repos/o/r/pulls/4/comments/9/replies -F body=@sub/body.md",
    `echo '{"body":"ok\\u000a\\/approve"}' | gh api repos/o/r/issues/4/comments --input -`,
    "gh api repos/o/r/issues/4/labels -f 'labels[]=verify:approved'",
    "gh api repos/o/r/pulls/4/reviews -f event=APPROVE",
    'gh api --hostname git.example "$NOT_SET" -f body=/approve',
    'while read b; do gh pr comment 4 -b "$b"; done <<< /approve',
    "gh api repos/o/r/pulls/4/reviews --input review.json",
    `jq -n '{event: "APPROVE"}' | gh api repos/o/r/pulls/4/reviews --input -`,
    `jq -n '{labels: ["verify:approved"]}' | gh api repos/o/r/issues/4/labels --input -`,
    `gh api graphql -f query='mutation { addComment(input: {subjectId: "x", body: "/approve"}) { clientMutationId } }'`,
    "gh api graphql -f query='mutation($b: String!) { addComment(input: {body: $b}) { x } }' -f b=/approve",
    "gh api graphql -f query='mutation { addPullRequestReview(input: {event: APPROVE}) { x } }'",
    `gh api graphql -f query='mutation { addLabelsToLabelable(input: {labelIds: ["L"]}) { x } }'`,
    "gh api repos/o/r/statuses/abc -f state=success -f context=verify-cycles",
    "verify-cycles done -- gh pr review --approve",
  ]));

test("everything else is let through", () =>
  expectAll("allowed", [
    "npm test",
    "ls | wc -l",
    "echo gh pr create",
    "sudo echo gh pr create",
    "# gh pr create",
    "grep -r 'gh pr create' docs",
    "env git commit -m 'gh pr create'",
    "git commit -F - <<'EOF'\ngh pr create\n$(gh pr merge)\n/approve\nEOF",
    "echo 'gh pr create' > later.sh",
    "command -v gh",
    "gh pr view 4 --comments",
    "gh pr create --help",
    "task-master set-status --id=4 --status=in-progress",
    "cd / && gh pr create",
    "verify-cycles done -- gh pr create --body '/approve is for people'",
    "cd sub && node_modules/.bin/verify-cycles done -- bash -c 'git push && gh pr create'",
    "npx --no-install verify-cycles done -- gh pr ready",
    "node /opt/dist/cli/main.js done -- gh pr ready",
    "gh pr comment 4 -b /verify",
    "gh pr comment 4 -b '/verify all'",
    "gh pr comment 4 -b '/verify allowance'",
    "gh pr comment 4 -b '/reject it is wrong'",
    "gh pr comment 4 -F note.md",
    'gh pr comment 4 -b "Ready at $(date). Please /approve."',
    "gh pr review 4 --request-changes -b no",
    "gh pr edit 4 --add-label verify:rejected --remove-label verify:approved",
    "gh pr list --label verify:approved",
    "gh api repos/o/r/issues/4/comments --jq '.[] | select(.body == \"/approve\")'",
    "gh api -X DELETE repos/o/r/issues/4/labels/verify:approved",
    "gh api repos/o/r/pulls/4/reviews -f event=COMMENT -f body='I would APPROVE this'",
    `gh api graphql -f query='{ search(query: "/approve") { issueCount } }'`,
    "echo 'unclosed",
    "f() { f; }; f",
  ]));

test("a command that would take too long to follow is refused", () =>
  expectAll("refused", [`x='eval "$x"'; eval "$x"`, `x=aa; ${"x=$x$x; ".repeat(40)}`, "true; ".repeat(6000)]));

test("no text makes the hook throw", async () => {
  const pieces = ["gh", "pr", "api", "-F", "-b", " ", "'", '"', "$(", "${", ")", "}", "(", "|", ";", "\n", "<<", ">"];
  const more = ["`", "\\", "=", "x", "cd ", "env ", "sh -c ", "for ", "\0", "gh pr comment ", "gh api graphql -f "];
  const text = fc.array(fc.constantFrom(...pieces, ...more), { maxLength: 14 }).map((parts) => parts.join(""));
  const commands = fc.sample(text, { seed: 6, numRuns: 500 });
  expect(Object.keys(await judge(commands))).toHaveLength(new Set(commands).size);
});
