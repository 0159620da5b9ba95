import * as q from "../../../generated/queries.ts";
import type { GitHub } from "../../github/api/client.ts";
import { batched } from "../../github/api/graphql.ts";
import { CONFIG_FILE, DEFAULTS } from "../../rules/config/config.ts";
import { parseConfig } from "../../rules/config/parse-config.ts";
import { unless } from "../../sync/host/errors.ts";
import type { Policy } from "./board.ts";

/** From the default branch, in one request. It only spares a person a click that the gate would refuse. */
export async function readPolicy(github: GitHub): Promise<Policy> {
  const reading = batched(github)(q.fileText({ expression: `HEAD:${CONFIG_FILE}` }));
  const found = await unless(
    [403],
    reading.then((file) => ({ text: file && "text" in file ? file.text : null })),
  );
  if (!found) return { allowsOwn: true, needsTicks: false };
  const { approval } = found.text ? parseConfig(found.text).config : DEFAULTS;
  return { allowsOwn: approval["allow-author"], needsTicks: approval["require-ticks"] };
}
