import { Injectable } from '@nestjs/common';
import { Log } from '../../../../kernel/log.js';
import { Metrics } from '../../../../platform/metrics/metrics.js';
import { Redis } from '../../../../platform/redis/redis.js';
import type { FromIndex, IndexPartition } from '../../application/index-ports.js';
import { RankIndex } from '../../application/ports.js';
import { GLOBAL_BOARD } from '../../domain/board.js';
import { commonState } from '../../domain/index-state.js';
import type { Lookup, LookupQuery } from '../../domain/queries.js';
import { PartitionScripts } from './partition-scripts.js';
import { configuredPartitions, partitionNumberOf, rootKeys } from './partitioning.js';
import { RedisPartition } from './redis-partition.js';

@Injectable()
export class RedisRankIndex implements RankIndex {
  readonly partitions: readonly IndexPartition[];

  constructor(redis: Redis, log: Log, metrics: Metrics) {
    const losses = metrics.counter(
      'leaderboard_index_losses_total',
      'Times that this node found a key of the rank index lost or altered',
      [],
    );
    const onLoss = (key: string): void => {
      losses.inc();
      log.warn({ key }, 'The rank index has lost a key; serving from Postgres until it is rebuilt');
    };
    this.partitions = rootKeys(configuredPartitions()).map(
      (root, n, roots) =>
        new RedisPartition(
          new PartitionScripts(redis, root, onLoss),
          roots,
          (board) => partitionNumberOf(board, roots.length) === n,
        ),
    );
  }

  partitionOf(board: string): IndexPartition {
    return this.partitions[partitionNumberOf(board, this.partitions.length)] as IndexPartition;
  }

  lookup(queries: readonly LookupQuery[]): FromIndex<(Lookup | undefined)[]> {
    if (this.partitions.length > 1 && queries.length > 0) return this.lookUpAcross(queries);
    return this.partitionOf(GLOBAL_BOARD).lookup(queries);
  }

  private async lookUpAcross(queries: readonly LookupQuery[]): FromIndex<(Lookup | undefined)[]> {
    const parts = [...Map.groupBy(queries, ({ board }) => this.partitionOf(board))];
    const answers = await Promise.all(parts.map(([partition, part]) => partition.lookup(part)));
    if (!answers.every((answer) => answer !== undefined)) return undefined;
    const found = new Map(
      parts.flatMap(([, part], n) => part.map((query, m) => [query, answers[n]?.value[m]])),
    );
    return {
      state: commonState(answers.map(({ state }) => state)),
      value: queries.map((query) => found.get(query)),
    };
  }
}
