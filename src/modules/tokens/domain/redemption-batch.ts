import { AppError } from '../../../kernel/errors.js';
import { type Campaign, closureOf } from './campaign.js';
import { type Miss, missLimitOf } from './misses.js';
import { type Redemption, type Token, tokenNotFound } from './token.js';

/** A request to redeem. */
export interface Attempt {
  candidateKeys: string[];
  userId: string;
  /** The keyed hash of the id, under which counts are kept. */
  pseudonym: string;
  /** Made with a player token, not a key. */
  isByPlayer: boolean;
  /** A digest of the caller's Idempotency-Key. */
  requestKey: string | null;
}

export interface EarlierRedemption {
  redeemedAt: Date;
  requestKey: string | null;
}

/** What is stored about an attempt's code and user, before its batch. */
export interface AttemptFacts {
  token?: Token;
  campaign?: Campaign;
  /** Of this code by this user. */
  earlier?: EarlierRedemption;
  /** By this user in the code's campaign. */
  playerRedemptions: number;
  /** The latest first. */
  misses: Miss[];
}

export interface NewRedemption extends Redemption, EarlierRedemption {
  key: string;
  pseudonym: string;
  campaign?: Campaign;
}

export interface Redeemed {
  token: Token;
  campaign?: Campaign;
  userId: string;
  redeemedAt: Date;
  isFirst: boolean;
}

/** Decides a batch of attempts in turn, each on top of those before it, and collects what is to be stored. */
export class RedemptionBatch {
  readonly redemptions: NewRedemption[] = [];
  readonly misses: (Miss & { pseudonym: string })[] = [];
  private readonly byCodeAndUser = new Map<string, NewRedemption>();
  private readonly missesByPlayer = new Map<string, Miss[]>();
  /** What this batch has added to each code, campaign, and player within a campaign. */
  private readonly added = new Map<string, number>();

  constructor(private readonly now: number) {}

  decide(attempt: Attempt, facts: AttemptFacts): Redeemed | AppError {
    const { token, campaign } = facts;
    const refusal = attempt.isByPlayer ? this.screenPlayer(attempt, facts) : undefined;
    if (refusal || !token) return refusal ?? tokenNotFound();
    const { userId, requestKey } = attempt;
    const earlier = facts.earlier ?? this.byCodeAndUser.get(`${token.key} ${userId}`);
    const redemption = earlier ?? this.redeem(attempt, token, facts);
    if (redemption instanceof AppError) return redemption;
    const isFirst = !earlier || (requestKey !== null && requestKey === earlier.requestKey);
    return { token, campaign, userId, redeemedAt: redemption.redeemedAt, isFirst };
  }

  /** To a player, a code that only servers may redeem does not exist. */
  private screenPlayer({ pseudonym }: Attempt, facts: AttemptFacts): AppError | undefined {
    const misses = this.missesByPlayer.getOrInsertComputed(pseudonym, () => [...facts.misses]);
    const limit = missLimitOf(misses, this.now);
    if (limit || facts.campaign?.redeemers === 'player') return limit;
    const miss = { number: (misses[0]?.number ?? 0) + 1, at: this.now };
    misses.unshift(miss);
    this.misses.push({ ...miss, pseudonym });
    return tokenNotFound();
  }

  private redeem(attempt: Attempt, token: Token, facts: AttemptFacts): NewRedemption | AppError {
    const { userId, pseudonym, requestKey } = attempt;
    const { campaign } = facts;
    const counters = [`code ${token.key}`, `campaign ${campaign?.id}`, `player ${campaign?.id} ${pseudonym}`];
    const [ofCode = 0, ofCampaign = 0, ofPlayer = 0] = counters.map((counter) => this.added.get(counter));
    const uses = token.uses + ofCode;
    const counts = {
      uses,
      ofCampaign: (campaign?.redemptions ?? 0) + ofCampaign,
      ofPlayer: facts.playerRedemptions + ofPlayer,
    };
    const refusal = refusalOf(token, campaign, counts, this.now);
    if (refusal) return refusal;
    for (const counter of counters) this.added.set(counter, (this.added.get(counter) ?? 0) + 1);
    const redeemedAt = new Date(this.now);
    const redemption = {
      key: token.key,
      useNumber: uses + 1,
      userId,
      pseudonym,
      requestKey,
      redeemedAt,
      campaign,
    };
    this.redemptions.push(redemption);
    this.byCodeAndUser.set(`${token.key} ${userId}`, redemption);
    return redemption;
  }
}

function refusalOf(
  { maxUses }: Token,
  campaign: Campaign | undefined,
  counts: { uses: number; ofCampaign: number; ofPlayer: number },
  now: number,
): AppError | undefined {
  const isUsedUp = counts.uses >= (maxUses ?? Infinity);
  if (!campaign)
    return isUsedUp ? conflict('token_redeemed', 'Another user has redeemed this token.') : undefined;
  const closure = closureOf(campaign, now);
  if (closure) return new AppError('gone', 'campaign_closed', `This code's campaign ${closure}.`);
  if (isUsedUp) return conflict('used_up', 'This code is used up.');
  if (counts.ofCampaign >= (campaign.maxRedemptions ?? Infinity))
    return conflict('used_up', "This code's campaign is used up.");
  if (counts.ofPlayer < campaign.perPlayer) return undefined;
  return conflict('player_limit', `A player may redeem ${campaign.perPlayer} of this campaign's codes.`);
}

function conflict(code: string, detail: string): AppError {
  return new AppError('conflict', code, detail);
}
