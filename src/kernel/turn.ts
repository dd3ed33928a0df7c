// One turn of the event loop has three stages: sockets are read, requests are handled, and batches are answered.

interface Turn {
  readonly reads: Promise<void>;
  readonly handlers: Promise<void>;
}

let current: Turn | undefined;

/** Resolves once this turn has read all its sockets. */
export function afterReads(): Promise<void> {
  return (current ??= beginTurn()).reads;
}

/** Resolves once those who waited for `afterReads` have run as far as they can, and sent what they ask of the stores. */
export function afterHandlers(): Promise<void> {
  return (current ??= beginTurn()).handlers;
}

/** Node runs every pending promise and tick between two immediates. */
function beginTurn(): Turn {
  const reads = new Promise<void>((resolve) =>
    setImmediate(() => {
      current = undefined;
      resolve();
    }),
  );
  return { reads, handlers: new Promise((resolve) => setImmediate(resolve)) };
}
