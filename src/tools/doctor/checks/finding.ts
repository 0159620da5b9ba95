export interface Finding {
  topic: "cycles" | "workflow" | "permissions" | "trigger-policy" | "required-check" | "key" | "github" | "hooks";
  /**
   * `stuck`: a pull request would wait or fail for it. `weak`: green would mean less. `due`: it works, and an update
   * would do more. `off`: a hook on this machine would not work. `unseen`: we could not look.
   */
  status: "ok" | "stuck" | "weak" | "due" | "off" | "unseen";
  message: string;
  remedy: string | null;
}

/** What each check gives: a finding, or false where it does not apply. */
export type Found = (Finding | false)[];

export function findingsOn(topic: Finding["topic"]) {
  const of =
    (status: Finding["status"]) =>
    (message: string, remedy: string | null = null): Finding => ({ topic, status, message, remedy });
  const ok = of("ok");
  return {
    ok,
    stuck: of("stuck"),
    weak: of("weak"),
    due: of("due"),
    off: of("off"),
    unseen: of("unseen"),
    /** Those that apply or, if none does, that all is well. */
    orOk: (findings: Found, message: string): Finding[] => {
      const found = findings.filter((finding) => finding !== false);
      return found.length > 0 ? found : [ok(message)];
    },
  };
}

export const workflow = findingsOn("workflow");
export const permissions = findingsOn("permissions");
