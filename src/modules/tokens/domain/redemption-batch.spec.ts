import fc from 'fast-check';
import { RedemptionBatch } from './redemption-batch.js';

const NOW = 10 * 3_600_000;

const worlds = fc.record({
  campaigns: fc.array(
    fc.record({
      isActive: fc.constantFrom(true, true, true, false),
      startsAt: fc.constantFrom(null, null, NOW, NOW + 1),
      endsAt: fc.constantFrom(null, null, NOW + 1, NOW),
      perPlayer: fc.integer({ min: 1, max: 3 }),
      maxRedemptions: fc.option(fc.integer({ min: 1, max: 8 })),
      redeemers: fc.constantFrom('server', 'player'),
    }),
    { minLength: 2, maxLength: 2 },
  ),
  codes: fc.array(
    fc.record({ campaignId: fc.constantFrom(null, 0, 0, 1), maxUses: fc.constantFrom(1, 3, null) }),
    {
      maxLength: 6,
    },
  ),
  batches: fc.array(
    fc.array(
      fc.record({
        code: fc.nat(6),
        userId: fc.constantFrom('a', 'b', 'c', 'd'),
        isByPlayer: fc.boolean(),
        requestKey: fc.constantFrom(null, 'x', 'y'),
      }),
      { maxLength: 40, size: 'max' },
    ),
    { maxLength: 6 },
  ),
});

function countsIn(log, codes, { code, userId }) {
  const ofCode = log.filter(({ key }) => key === String(code));
  const ofCampaign = log.filter(({ key }) => codes[key].campaignId === codes[code]?.campaignId);
  const isOwn = (redemption) => redemption.userId === userId;
  return {
    uses: ofCode.length,
    total: ofCampaign.length,
    own: ofCampaign.filter(isOwn).length,
    earlier: ofCode.find(isOwn),
  };
}

/** One request at a time, counting from the whole log. */
function naive({ campaigns, codes, batches }) {
  const [log, missers] = [[], []];
  return batches.flat().map((request) => {
    const { code, userId, isByPlayer, requestKey } = request;
    const campaign = campaigns[codes[code]?.campaignId];
    if (isByPlayer && missers.filter((id) => id === userId).length >= 10) return 'too_many_misses';
    if (isByPlayer && campaign?.redeemers !== 'player') return missers.push(userId) && 'token_not_found';
    if (!codes[code]) return 'token_not_found';
    const { uses, total, own, earlier } = countsIn(log, codes, request);
    if (earlier) return requestKey !== null && requestKey === earlier.requestKey;
    if (campaign && (!campaign.isActive || campaign.startsAt > NOW || campaign.endsAt === NOW))
      return 'campaign_closed';
    if (uses === codes[code].maxUses) return campaign ? 'used_up' : 'token_redeemed';
    if (total === campaign?.maxRedemptions) return 'used_up';
    if (own === campaign?.perPlayer) return 'player_limit';
    return log.push({ key: String(code), userId, requestKey }) > 0;
  });
}

function batched({ campaigns, codes, batches }) {
  const [log, misses] = [[], []];
  const outcomes = batches.flatMap((requests) => {
    const batch = new RedemptionBatch(NOW);
    const results = requests.map((request) => {
      const { uses, total, own, earlier } = countsIn(log, codes, request);
      const code = codes[request.code];
      const result = batch.decide(
        { ...request, pseudonym: request.userId },
        {
          token: code && { ...code, key: String(request.code), uses },
          campaign: campaigns[code?.campaignId] && {
            ...campaigns[code.campaignId],
            id: code.campaignId,
            redemptions: total,
          },
          earlier,
          playerRedemptions: own,
          misses: misses.filter(({ pseudonym }) => pseudonym === request.userId).reverse(),
        },
      );
      return 'code' in result ? result.code : result.isFirst;
    });
    log.push(...batch.redemptions);
    misses.push(...batch.misses);
    return results;
  });
  const keys = [
    ...log.map((row) => `${row.key} ${row.useNumber}`),
    ...misses.map((row) => `${row.pseudonym} ${row.number}`),
  ];
  expect(new Set(keys).size).toBe(keys.length);
  return outcomes;
}

test('answers as if each request came alone, however they are batched', async () => {
  await fc.assert(
    fc.property(worlds, (world) => void expect(batched(world)).toEqual(naive(world))),
    { seed: 19, numRuns: 300 },
  );
});
