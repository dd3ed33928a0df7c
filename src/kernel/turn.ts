// One turn of the event loop has three stages: sockets are read, requests are handled, and batches are answered.

interface Turn {
  readonly reads: Promise<void>;
  readonly handlers: Promise<void>;
}

let current: Turn | undefined;
let busyTurns = 0;

/** Resolves once this turn has read all its sockets. */
export function afterReads(): Promise<void> {
  return (current ??= beginTurn()).reads;
}

/** Resolves once those who waited for `afterReads` have run as far as they can, and sent what they ask of the stores. */
export function afterHandlers(): Promise<void> {
  return (current ??= beginTurn()).handlers;
}

/** Whether the sockets, read once more without waiting, bring nothing to handle or to answer. */
export function isNextTurnIdle(): Promise<boolean> {
  const before = busyTurns;
  return new Promise((resolve) => setImmediate(() => setImmediate(() => resolve(busyTurns === before))));
}

/** Node runs every pending promise and tick between two immediates. */
function beginTurn(): Turn {
  busyTurns++;
  const reads = new Promise<void>((resolve) =>
    setImmediate(() => {
      current = undefined;
      resolve();
    }),
  );
  return { reads, handlers: new Promise((resolve) => setImmediate(resolve)) };
}
