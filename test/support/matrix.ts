/** `npm run test:matrix` uses a real process wherever `npm test` makes do without one. */
export const isFullMatrix = process.env.VERIFY_CYCLES_TESTS === "matrix";
