import { Controller, Get, Query } from '@nestjs/common';
import { ApiProperty, ApiTags } from '@nestjs/swagger';
import { MINUTE_MS } from '../../kernel/time.js';
import { Endpoint } from '../http/endpoint.js';
import { IntegerField } from '../http/fields.js';
import { ActivityCounter } from './activity-counter.js';
import { ActivityStore, KEPT_MINUTES, type MinuteCount } from './activity-store.js';

class ActivityQuery {
  @IntegerField({
    optional: true,
    min: 1,
    max: KEPT_MINUTES,
    example: 60,
    description: 'How far back, this minute included',
  })
  minutes: number = 60;
}

class ActivitySeries {
  @ApiProperty({ example: 'scores' })
  name!: string;

  @ApiProperty({
    type: 'integer',
    isArray: true,
    example: [120, 0, 95],
    description: 'One per minute, oldest first',
  })
  counts!: number[];
}

class ActivityReport {
  @ApiProperty({
    format: 'date-time',
    description: 'The start of the first minute. The last is still running',
  })
  starts_at!: string;

  @ApiProperty({ type: [ActivitySeries], description: 'A series in which nothing happened is left out' })
  series!: ActivitySeries[];
}

@ApiTags('Operations')
@Controller('activity')
export class ActivityController {
  constructor(
    private readonly counter: ActivityCounter,
    private readonly store: ActivityStore,
  ) {}

  @Get()
  @Endpoint({ summary: 'Count what happened in each minute, on all nodes', returns: ActivityReport })
  async getActivity(@Query() { minutes }: ActivityQuery): Promise<ActivityReport> {
    await this.counter.flush();
    const last = this.counter.currentMinute();
    const first = last - minutes + 1;
    return toReport(await this.store.totalsBetween(first, last), first, minutes);
  }
}

function toReport(totals: readonly MinuteCount[], first: number, minutes: number): ActivityReport {
  const series = [...Map.groupBy(totals, ({ series }) => series)].map(([name, rows]) => {
    const counts = new Array<number>(minutes).fill(0);
    for (const { minute, count } of rows) counts[minute - first] = count;
    return { name, counts };
  });
  return { starts_at: new Date(first * MINUTE_MS).toISOString(), series };
}
