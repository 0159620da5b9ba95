// Runs the built command again and again, so that Node starts and compiles it only once. See warm-repo.ts.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

process.on("message", ({ cwd, argv, env, timeOrigin }) => {
  process.chdir(cwd);
  process.argv = [process.execPath, ...argv];
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  Object.defineProperty(performance, "timeOrigin", { value: timeOrigin, configurable: true });

  // A command is over when its own process would have ended: when nothing is left to wait for.
  process.channel.unref();
  process.once("beforeExit", () => {
    process.channel.ref();
    process.emit("exit", process.exitCode ?? 0);
    process.send(Number(process.exitCode ?? 0));
    process.exitCode = undefined;
    process.removeAllListeners("exit");
    for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error");
  });
  // Each module is evaluated anew, so one command leaves nothing in memory for the next.
  for (const file of Object.keys(require.cache)) delete require.cache[file];
  require(argv[0]);
});
