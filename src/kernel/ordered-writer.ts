import { type BatchControls, Batcher, type BatcherOptions } from './batcher.js';
import { isUnavailable } from './errors.js';
import { WriteLane } from './write-lane.js';

export { WriteLane };

/** After losing a race for the head, a node queues for its lock for this long instead of racing again. */
const CONTENTION_MEMORY_MS = 100;

/** The steps of one batch. `locked` is given while the head's lock is held. */
export interface OrderedSteps<Command, Result, Decision, Locked> {
  /** Runs `work` under the head's lock, in one transaction. */
  exclusively<T>(work: (locked: Locked) => Promise<T>): Promise<T>;
  /** Reads the head and the facts, and decides. Without the lock it may decline, by returning nothing. */
  decide(commands: readonly Command[], locked?: Locked): Promise<Decision | undefined>;
  /**
   * Decides on top of `earlier` decisions that are still being committed, or declines. With this step, several commits
   * are in flight at once, so `commit` must send them in order on one connection. If one fails, so do those after it.
   */
  decideAfter?(commands: readonly Command[], earlier: readonly Decision[]): Promise<Decision | undefined>;
  /** Compare-and-swap: commits only if the head is still the one that the decision was made on. */
  commit(decision: Decision, locked?: Locked): Promise<boolean>;
  /** Whether a commit that was never answered took place. `undefined` if there is no telling. */
  wasCommitted(decision: Decision, locked: Locked): Promise<boolean | undefined> | boolean | undefined;
  /** Follows the commit, and gives one result per command. `handOver` lets the next batch begin. */
  publish(decision: Decision, handOver: () => void): Promise<(Result | Error)[]>;
}

interface Attempt<Command, Decision> {
  readonly commands: readonly Command[];
  readonly controls: BatchControls;
  endTurn: () => void;
  /** The decision that was last sent, while it is not known whether it was committed. */
  inDoubt?: Decision;
  /** Why it is in doubt. */
  outage?: unknown;
}

/**
 * Writes batches in one order over all nodes: read, decide, and commit if the head has not moved. A batch that loses
 * that race takes the head's lock and decides again. One whose commit is not answered finds out what became of it.
 */
export class OrderedWriter<Command, Result, Decision, Locked> {
  private readonly batcher: Batcher<Command, Result>;

  constructor(
    options: Omit<BatcherOptions<Command, Result>, 'run'>,
    private readonly steps: OrderedSteps<Command, Result, Decision, Locked>,
    private readonly lane = new WriteLane(),
  ) {
    this.batcher = new Batcher({
      ...options,
      gathersWhileBusy: true,
      run: (commands, controls) => this.write(commands, controls),
    });
  }

  submit(command: Command): Promise<Result> {
    return this.batcher.submit(command);
  }

  private async write(commands: Command[], controls: BatchControls): Promise<(Result | Error)[]> {
    const mustQueue = !this.lane.isFree;
    const attempt: Attempt<Command, Decision> = { commands, controls, endTurn: await this.lane.takeTurn() };
    try {
      if (mustQueue) controls.topUp();
      return (await this.writeUnlocked(attempt)) ?? (await this.writeLocked(attempt));
    } finally {
      attempt.endTurn();
    }
  }

  private async writeUnlocked(attempt: Attempt<Command, Decision>): Promise<(Result | Error)[] | undefined> {
    const decision = await this.decideUnlocked(attempt);
    if (!decision) return undefined;
    const [earlierLanded, land] = [this.lane.allLanded(), this.lane.takeOff(this, decision)];
    const sending = this.sendUnlocked(attempt, decision);
    if (this.steps.decideAfter) handOver(attempt);
    try {
      const isCommitted = await sending;
      await earlierLanded;
      if (isCommitted) {
        return await this.steps.publish(decision, () => {
          land();
          handOver(attempt);
        });
      }
    } finally {
      land();
    }
    if (this.steps.decideAfter) attempt.endTurn = await this.lane.takeTurn();
    return undefined;
  }

  private async decideUnlocked({
    commands,
    controls,
  }: Attempt<Command, Decision>): Promise<Decision | undefined> {
    if (performance.now() < this.lane.contendedUntilMs) return undefined;
    const { flights } = this.lane;
    if (flights.length === 0) return this.steps.decide(commands);
    const earlier = flights.map(({ decision }) => decision as Decision);
    const isOwn = flights.every(({ writer }) => writer === this);
    const decision = isOwn ? await this.steps.decideAfter?.(commands, earlier) : undefined;
    if (decision) return decision;
    await this.lane.allLanded();
    controls.topUp();
    return this.steps.decide(commands);
  }

  private async sendUnlocked(attempt: Attempt<Command, Decision>, decision: Decision): Promise<boolean> {
    try {
      if (await this.send(attempt, decision)) return true;
      this.lane.contendedUntilMs = performance.now() + CONTENTION_MEMORY_MS;
    } catch (error) {
      if (!isUnavailable(error)) throw error;
      attempt.outage = error;
    }
    return false;
  }

  private async writeLocked(attempt: Attempt<Command, Decision>): Promise<(Result | Error)[]> {
    await this.lane.allLanded();
    const decision = await (attempt.inDoubt
      ? this.settle(attempt, attempt.inDoubt)
      : this.commitOrSettle(attempt));
    return this.steps.publish(decision, () => handOver(attempt));
  }

  private async commitOrSettle(attempt: Attempt<Command, Decision>): Promise<Decision> {
    try {
      return await this.steps.exclusively((locked) => this.commitLocked(attempt, locked));
    } catch (error) {
      if (!isUnavailable(error) || !attempt.inDoubt) throw error;
      attempt.outage = error;
      return this.settle(attempt, attempt.inDoubt);
    }
  }

  /** The lock waits out the commit that is in doubt, if that is still running. */
  private settle(attempt: Attempt<Command, Decision>, inDoubt: Decision): Promise<Decision> {
    return this.steps.exclusively(async (locked) => {
      const wasCommitted = await this.steps.wasCommitted(inDoubt, locked);
      if (wasCommitted === undefined) throw attempt.outage;
      return wasCommitted ? inDoubt : this.commitLocked(attempt, locked);
    });
  }

  private async commitLocked(attempt: Attempt<Command, Decision>, locked: Locked): Promise<Decision> {
    // Each turn at the lock costs the same, so those who arrived during the wait share this one.
    attempt.controls.topUp();
    const decision = await this.steps.decide(attempt.commands, locked);
    if (decision && (await this.send(attempt, decision, locked))) return decision;
    throw new Error('The head moved under its lock');
  }

  private async send(
    attempt: Attempt<Command, Decision>,
    decision: Decision,
    locked?: Locked,
  ): Promise<boolean> {
    attempt.inDoubt = decision;
    const isCommitted = await this.steps.commit(decision, locked);
    if (!isCommitted) attempt.inDoubt = undefined;
    return isCommitted;
  }
}

function handOver({ endTurn, controls }: Attempt<unknown, unknown>): void {
  endTurn();
  controls.handOver();
}
