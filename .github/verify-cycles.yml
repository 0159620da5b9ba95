# yaml-language-server: $schema=../schema/verify-cycles.schema.json
protect: [.ci, scripts/release.mjs, test/simulation]
