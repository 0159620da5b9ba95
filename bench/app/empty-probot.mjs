// The yardstick: Probot's own server, with a handler that does nothing and no line logged for a request.
import { run } from "probot";

await run((app) => app.onAny(() => {}));
console.log(JSON.stringify({ msg: "Listening", port: Number(process.env.PORT) }));
