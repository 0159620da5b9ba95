flow:
  quality-gates: ["node check-slug.mjs"]
  agents:
    planner: claude -p --allowedTools "Read,Grep,Glob"
    implementer: claude -p --permission-mode acceptEdits --allowedTools "Bash(node:*)"
    critic: claude -p --allowedTools "Read,Grep,Glob,Bash(git diff:*)"
    reporter: claude -p --allowedTools "Read,Grep,Glob"
