/** Why a command did not count. It is kept in the record, so a kind is never renamed or given other fields. */
export type Refusal =
  // Who gave it
  | { kind: "bot" | "no-permission" | "only-admins" | "only-maintainers" | "own-work" }
  | { kind: "not-an-approver"; id: string; approvers: string[]; hiddenTeams: string[] }
  // How and when
  | { kind: "question" | "unclear" | "edited" | "refused-before" | "overtaken" }
  | { kind: "rejection-stands"; by: string[] }
  // Which change it was for
  | { kind: "needs-commit" | "not-shown"; head: string }
  | { kind: "ambiguous-commit" | "unknown-commit" | "other-change"; commit: string; head: string }
  // What it was for
  | {
      kind: "held" | "forks-never" | "draft" | "checklists-changed" | "nothing-waits" | "takes-back" | "nothing-signed";
    }
  | { kind: "unknown-checklist"; words: string; nearest?: string; waiting: string[] }
  | { kind: "unknown-thread" | "unticked" | "altered"; ids: string[] }
  | { kind: "unknown-cycle" | "needs-cycle"; words: string; nearest?: string }
  | { kind: "not-waiting" | "not-failed"; id: string }
  | { kind: "needs-reason"; id?: string }
  // On a loop cycle's issue
  | { kind: "no-command" | "not-for-loops" | "only-a-pass" }
  // Version 1 kept the sentence
  | { kind: "worded"; text: string };
