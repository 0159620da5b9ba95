import { actions } from "./actions.ts";
import { apps } from "./apps.ts";
import { checks } from "./checks.ts";
import { git } from "./git.ts";
import { issues } from "./issues.ts";
import { pulls } from "./pulls.ts";
import { settings } from "./settings.ts";

/** By GitHub's operation id. After adding one, run scripts/extract-schemas.mjs. */
export const handlers = { ...actions, ...apps, ...checks, ...git, ...issues, ...pulls, ...settings };
