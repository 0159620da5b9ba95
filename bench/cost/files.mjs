// The files of a repository with a shape's CI: as the team has it, or wired to `mode: select` as docs/ci.md says.
import { stringify } from "yaml";
import { ACTION } from "../../test/world/project.ts";
import { cycle } from "../../test/world/shop.ts";

const ON_PULL = "github.event_name == 'pull_request'";

const SELECT = {
  if: ON_PULL,
  "runs-on": "ubuntu-slim",
  permissions: { contents: "read", "pull-requests": "read" },
  outputs: { skipped: "${{ steps.select.outputs.skipped }}" },
  steps: [{ id: "select", uses: ACTION, with: { mode: "select" } }],
};

function jobOf(id, { matrix, needs, reads, alsoOnMain }, isWired) {
  const asks = isWired && reads;
  const conditions = [
    asks && `!cancelled() && !contains(fromJSON(needs.cycles.outputs.skipped || '[]'), '${id}')`,
    asks && needs && `needs.${needs}.result == 'success'`,
    !alsoOnMain && ON_PULL,
  ];
  return {
    needs: [needs, asks && "cycles"].filter(Boolean),
    if: conditions.filter(Boolean).join(" && ") || undefined,
    "runs-on": matrix?.os ? "${{ matrix.os }}" : "ubuntu-latest",
    // On GitHub the legs run side by side, so one that fails does not spare the others' minutes.
    strategy: matrix && { "fail-fast": false, matrix },
    steps: [{ uses: "stand-in/work@v1" }],
  };
}

function workflowOf(name, jobs, isWired) {
  const onMain = Object.values(jobs).some(({ alsoOnMain }) => alsoOnMain);
  const own = Object.entries(jobs).map(([id, job]) => [id, jobOf(id, job, isWired)]);
  return stringify({
    name,
    on: { pull_request: null, push: onMain ? { branches: ["main"] } : undefined },
    jobs: { cycles: isWired ? SELECT : undefined, ...Object.fromEntries(own) },
  });
}

export const jobsOf = (shape) => Object.assign({}, ...Object.values(shape.workflows));

export const pathsOf = (shape) => [...new Set(shape.pulls.flat().flatMap(({ files }) => files))];

export function filesOf(shape, isWired) {
  const { workflows, command } = shape;
  const cycles = Object.entries(jobsOf(shape)).map(([id, { reads }]) =>
    cycle(
      id,
      id,
      `Check: ${id}`,
      `When: ${reads ? "Anything changes that this job builds, tests or reads" : "always"}`,
    ),
  );
  return Object.assign(
    Object.fromEntries(pathsOf(shape).map((path) => [path, `# ${path}\n`])),
    ...Object.entries(workflows).map(([name, jobs]) => ({
      [`.github/workflows/${name}.yml`]: workflowOf(name, jobs, isWired),
    })),
    ...(isWired ? [...cycles, cycle(command.id, command.id, "Run: true", `Paths: ${command.paths}`)] : []),
  );
}
