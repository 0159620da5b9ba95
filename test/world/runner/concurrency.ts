// `concurrency` means the same for runs as for jobs. A member has `repository` and its expanded `concurrency`.

function groupOf({ repository, concurrency }) {
  const group = typeof concurrency === "string" ? concurrency : concurrency.group;
  return group && `${repository.id} ${group}`.toLowerCase();
}

const inGroupOf = (member, all) =>
  groupOf(member) ? all.filter((each) => groupOf(each) === groupOf(member)) : [member];

/** `all` holds those that have not ended, oldest first. */
export const hasTurn = (member, all) => inGroupOf(member, all)[0] === member;

/** Those that the newest member cancels. A group keeps one running and one pending, unless it has a queue. */
export function displacedBy(member, all) {
  if (member.concurrency.queue === "max") return [];
  return inGroupOf(member, all).slice(member.concurrency["cancel-in-progress"] ? 0 : 1, -1);
}
