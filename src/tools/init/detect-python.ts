import { type Detector, type RootFiles, run, uses } from "./toolchain.ts";

const REQUIREMENTS = [
  "requirements.txt",
  "requirements-dev.txt",
  "requirements-test.txt",
  "dev-requirements.txt",
  "test-requirements.txt",
];
export const PYTHON_FILES = [
  "pyproject.toml",
  "setup.py",
  "setup.cfg",
  "Pipfile",
  "tox.ini",
  "pytest.ini",
  ...REQUIREMENTS,
];

export const detectPython: Detector = (files) => {
  if (!PYTHON_FILES.some((name) => files.has(name))) return null;
  const settings = PYTHON_FILES.map((name) => files.text(name)).join("\n");
  const isUsed = (tool: string, ...own: string[]) =>
    new RegExp(`\\b${tool}\\b`).test(settings) || own.some((name) => files.has(name));

  const pytest = isUsed("pytest", "pytest.ini", "conftest.py");
  const linter = [isUsed("ruff", "ruff.toml", ".ruff.toml") && "ruff", isUsed("flake8", ".flake8") && "flake8"].find(
    Boolean,
  );
  const folder = ["tests", "test"].find((name) => files.has(name));
  const django = files.has("manage.py") && !pytest;
  // pytest also runs tests that were written for unittest.
  const tools = [(pytest || folder) && !django && "pytest", linter].filter((tool) => typeof tool === "string");
  const { install, prefix } = environment(files, tools);
  const version: Record<string, string> = files.has(".python-version")
    ? { "python-version-file": ".python-version" }
    : { "python-version": '"3.x"' };

  // Outside a virtual environment, macOS and Debian have no `python`.
  const python = prefix ? "python" : "python3";
  const tests = django ? `${python} manage.py test` : tools.includes("pytest") && `${python} -m pytest`;
  return {
    name: "Python",
    setup: [uses("actions/setup-python@v7", version), ...install.map(run)],
    commands: {
      tests: tests ? prefix + tests : undefined,
      lint: linter ? prefix + (linter === "ruff" ? "ruff check ." : linter) : undefined,
    },
    paths: [
      "*.{py,pyi,toml,cfg,ini}",
      "**/*requirements*.txt",
      ...["uv.lock", "poetry.lock", "Pipfile.lock"].filter((name) => files.has(name)),
    ],
  };
};

function environment(files: RootFiles, tools: string[]): { install: string[]; prefix: string } {
  if (files.has("uv.lock")) return { install: ["pipx install uv", "uv sync --locked --all-extras"], prefix: "uv run " };
  if (files.has("poetry.lock")) return { install: ["pipx install poetry", "poetry install"], prefix: "poetry run " };
  if (files.has("Pipfile")) return { install: ["pipx install pipenv", "pipenv install --dev"], prefix: "pipenv run " };

  const project = files.text("pyproject.toml");
  const listed = (table: string) => {
    const body = project.split(`[${table}]`)[1]?.split(/^\[/m)[0] ?? "";
    return ["test", "tests", "dev"].find((name) => new RegExp(`^${name}\\s*=`, "m").test(body));
  };
  const extra = listed("project.optional-dependencies");
  const group = listed("dependency-groups");
  const wanted = [
    ...REQUIREMENTS.filter((name) => files.has(name)).map((name) => `-r ${name}`),
    ...(files.has("setup.py") || /^\[(?:project|build-system)\]/m.test(project)
      ? [extra ? `-e ".[${extra}]"` : "-e ."]
      : []),
    ...(group ? [`--group ${group}`] : []),
    ...tools,
  ];
  return { install: wanted.length > 0 ? [`python -m pip install ${wanted.join(" ")}`] : [], prefix: "" };
}
