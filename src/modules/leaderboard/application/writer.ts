import { Injectable } from '@nestjs/common';
import type { IdempotencyRecord } from '../../../kernel/idempotency.js';
import { type Commit, headAfter, rowsOf } from '../../../kernel/journal.js';
import { OrderedWriter, WriteLane } from '../../../kernel/ordered-writer.js';
import { randomId } from '../../../kernel/random-id.js';
import { type Command, Needs } from '../domain/command.js';
import { decideAll } from '../domain/decide.js';
import type { Draft } from '../domain/draft.js';
import { FactsReader, type State } from './facts.js';
import { Journal, type LockedJournal } from './ports.js';
import { Publisher } from './publisher.js';

/** A repeated key costs a failed commit, so after one the node looks keys up first for this long. */
const REPEAT_MEMORY_MS = 5000;
/** One being read, one being committed and one being ranked. More would only make each smaller. */
const BATCHES_IN_FLIGHT = 3;

interface Decision {
  readonly commit: Commit;
  readonly draft: Draft;
  readonly results: unknown[];
}

/** The write path of boards and scores: read, decide, append to the journal, apply to the index, answer. */
@Injectable()
export class Writer {
  private readonly writer: OrderedWriter<Command, unknown, Decision, LockedJournal>;
  private readsKeysUntilMs = 0;

  constructor(
    private readonly journal: Journal,
    lane: WriteLane,
    private readonly facts: FactsReader,
    private readonly publisher: Publisher,
  ) {
    this.writer = new OrderedWriter(
      {
        name: 'leaderboard writes',
        weigh: (command) => command.weight,
        maxInFlight: BATCHES_IN_FLIGHT,
        halvesCrowds: true,
      },
      {
        exclusively: (work) => journal.exclusively(work),
        decide: (commands, locked) => this.decide(commands, locked),
        decideAfter: (commands, earlier) => this.decideAfter(commands, earlier),
        commit: ({ commit }, locked) => (locked ?? journal).append(commit),
        wasCommitted: ({ commit }, locked) => locked.holds(commit),
        publish: (decision, handOver) => this.publish(decision, handOver),
      },
      lane,
    );
  }

  execute<Result>(command: Command<Result>): Promise<Result> {
    return this.writer.submit(command) as Promise<Result>;
  }

  private async decide(commands: readonly Command[], locked?: LockedJournal): Promise<Decision | undefined> {
    const needs = Needs.of(commands);
    const state = await this.facts.read(needs, locked?.head);
    return state && this.decideWithKeys(commands, state, needs.idempotencyKeys, [], locked);
  }

  private async decideAfter(
    commands: readonly Command[],
    earlier: readonly Decision[],
  ): Promise<Decision | undefined> {
    const needs = Needs.of(commands);
    const state = await this.facts.readAfter(needs, earlier);
    const sent = earlier.flatMap(({ draft }) => draft.newRecords);
    return state && this.decideWithKeys(commands, state, needs.idempotencyKeys, sent);
  }

  /**
   * Keys are nearly always new, so the batch first takes that for granted: storing a key that is taken fails the
   * commit. A key that the batch does not store, as when its score is refused, gets no such check, and is looked up.
   */
  private async decideWithKeys(
    commands: readonly Command[],
    state: State,
    keys: readonly string[],
    sent: readonly IdempotencyRecord<unknown>[],
    locked?: LockedJournal,
  ): Promise<Decision> {
    if (keys.length === 0 || (!locked && performance.now() > this.readsKeysUntilMs)) {
      const decision = this.decideOn(commands, state, sent);
      if (decision.draft.newRecords.length === new Set(keys).size) return decision;
    }
    const stored = await (locked ?? this.journal).findRecords(keys);
    if (stored.size > 0) this.readsKeysUntilMs = performance.now() + REPEAT_MEMORY_MS;
    return this.decideOn(commands, state, [...sent, ...stored.values()]);
  }

  private decideOn(
    commands: readonly Command[],
    state: State,
    known: readonly IdempotencyRecord<unknown>[],
  ): Decision {
    const draft = this.facts.draftOn(state, new Map(known.map((record) => [record.key, record])));
    const results = decideAll(commands, draft);
    const { base, newRecords: records, events, audit, tasks } = draft;
    if (events.length + audit.length + tasks.length > 0) draft.moveHead();
    const commit = { base, rows: rowsOf(base, draft.changes, randomId()), records, events, audit, tasks };
    return { commit, draft, results };
  }

  private async publish({ commit, draft, results }: Decision, handOver: () => void): Promise<unknown[]> {
    await this.publisher.publish(headAfter(commit), commit.rows, draft.unranked, handOver);
    return results;
  }
}
