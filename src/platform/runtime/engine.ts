import { setFlagsFromString } from 'node:v8';

/**
 * V8 takes objects that wait in a batch for long-lived ones, and would go on to make them in the old heap, where
 * they keep whole requests alive. That cost a sixth of the throughput and 200 MiB.
 */
export function keepRequestsYoung(): void {
  setFlagsFromString('--no-allocation-site-pretenuring');
}
