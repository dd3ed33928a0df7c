import { Injectable } from '@nestjs/common';
import { Batcher } from '../../../kernel/batcher.js';
import { assertActsAs, type Caller } from '../../../kernel/caller.js';
import { Clock } from '../../../kernel/clock.js';
import type { AppError } from '../../../kernel/errors.js';
import { PlayerStatuses } from '../../../kernel/player-statuses.js';
import { CompetitionStore, type Score } from './ports/competitions.js';
import { Publisher } from './publisher.js';

@Injectable()
export class Scoring {
  private readonly batcher = new Batcher<Score, void>({
    name: 'competition scores',
    gathersWhileBusy: true,
    halvesCrowds: true,
    run: (scores, { handOver }) => this.addAll(scores, handOver),
  });

  constructor(
    private readonly statuses: PlayerStatuses,
    private readonly competitions: CompetitionStore,
    private readonly publisher: Publisher,
    private readonly clock: Clock,
  ) {}

  add(
    caller: Caller,
    playerId: string,
    amount: number,
    { competitionId, idempotency }: Pick<Score, 'competitionId' | 'idempotency'> = {},
  ): Promise<void> {
    assertActsAs(caller, playerId);
    this.statuses.assertMayWrite(playerId);
    return this.batcher.submit({
      playerId,
      amount,
      competitionId,
      idempotency,
      isFromPlayer: caller.role === 'player',
    });
  }

  private async addAll(scores: Score[], handOver: () => void): Promise<(void | AppError)[]> {
    const writtenAt = this.clock.now();
    const { refusals, changed } = await this.competitions.addScores(scores);
    handOver();
    await this.publisher.publishChanges(changed, writtenAt);
    return refusals;
  }
}
