// Loaded into the server. On SIGUSR2 it logs what it still holds after a collection, and the most that it ever held.
process.on("SIGUSR2", () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  const [heldMib, peakMib] = [(heapUsed + external) / 2 ** 20, process.resourceUsage().maxRSS / 1024];
  console.log(JSON.stringify({ msg: "Memory", heldMib, peakMib }));
});
