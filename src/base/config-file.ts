export const CONFIG_FILE = ".github/verify-cycles.yml";
