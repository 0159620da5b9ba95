// The stand-in for GitHub is an API. For the demo it also answers the addresses that the board links to.

function pageAt(repository, path) {
  const [, kind, number] = /^\/(pull|issues|actions\/runs|runs)\/(\d+)/.exec(path) ?? [];
  if (kind === "pull" || kind === "issues") {
    const issue = repository.issues.get(Number(number));
    if (!issue) return undefined;
    const comments = [issue, ...issue.comments, ...(issue.reviewComments ?? [])];
    const said = comments.map(({ author, body }) => `${author} wrote:\n\n${body.replace(/^<!--.*-->\n/, "")}`);
    return [`#${issue.number} ${issue.title}`, ...said];
  }
  const job = /\/job\/(\d+)$/.exec(path)?.[1];
  const jobs = repository.actions.runs.flatMap((run) =>
    run.jobs.filter(({ id }) => (kind === "runs" || job ? String(id) === (job ?? number) : String(run.id) === number)),
  );
  return jobs.length > 0 ? jobs.map(({ name, log }) => `${name}\n\n${log}`) : undefined;
}

export function servePages(repository) {
  const { server } = repository.github;
  const [answerApi] = server.listeners("request");
  const root = new URL(repository.url).pathname;
  server.removeAllListeners("request").on("request", (request, response) => {
    if (request.url === "/favicon.ico") return response.writeHead(204).end();
    if (!request.url.startsWith(`${root}/`) || request.url.includes(".git/")) return answerApi(request, response);
    const kept = repository.actions.artifacts.find(({ id }) => request.url.endsWith(`/artifacts/${id}`));
    if (kept) return response.writeHead(200, { "content-type": "text/html" }).end(kept.bytes);
    const parts = pageAt(repository, request.url.slice(root.length));
    const text = ["This page stands in for GitHub's.", ...(parts ?? ["There is nothing here."])];
    response.writeHead(parts ? 200 : 404, { "content-type": "text/plain; charset=utf-8" });
    response.end(text.join(`\n\n${"-".repeat(80)}\n`));
  });
}
