/** `which` is "issue_comment", "pull_request.synchronize" or a function of the event. By default, every event. */
function matches(which, event) {
  if (typeof which === "function") return which(event);
  return which === undefined || [event.name, `${event.name}.${event.payload.action}`].includes(which);
}

/** Webhook events on their way. Nothing is delivered before the story settles, so it can meddle until then. */
export class Events {
  pending = [];
  delivered = [];
  #holds = new Set();

  /** Loses the pending events that match, and returns them. */
  drop(which) {
    const dropped = this.pending.filter((event) => matches(which, event));
    this.pending = this.pending.filter((event) => !dropped.includes(event));
    return dropped;
  }

  /** Keeps back matching events, pending or still to come, until the returned function is called. */
  hold(which) {
    const hold = { which };
    this.#holds.add(hold);
    return () => this.#holds.delete(hold);
  }

  /** Sends the latest matching event, pending or delivered, `times` more. */
  repeat(which, times = 1) {
    const event = [...this.delivered, ...this.pending].findLast((each) => matches(which, each));
    if (!event) throw new Error(`There has been no ${which} event to repeat.`);
    this.pending.push(...Array.from({ length: times }, () => event));
  }

  reverse() {
    this.pending.reverse();
  }

  /** Removes and returns the events that are free to be delivered. */
  take() {
    const free = this.drop((event) => !this.#holds.values().some(({ which }) => matches(which, event)));
    this.delivered.push(...free);
    return free;
  }
}
