import { afterHandlers, afterReads } from './turn.js';

test("answers wait until the turn's handlers have sent their batches, whichever asked first", async () => {
  const steps: string[] = [];
  const answering = afterHandlers().then(() => steps.push('answer'));
  void afterReads().then(() => process.nextTick(() => steps.push('send')));

  await answering;

  expect(steps).toEqual(['send', 'answer']);
});
