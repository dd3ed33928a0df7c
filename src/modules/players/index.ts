export { CountryField } from './adapters/http/fields.js';
export { Bans } from './application/bans.js';
export { type Erasure, PlayerData, type PlayerDataHolder } from './application/player-data.js';
export { Players } from './application/players.js';
export {
  type ProfileOutcomes,
  type ProfileSubscriber,
  ProfileSubscription,
  type SubscriberDecision,
} from './application/profile-subscriber.js';
export { Profiles } from './application/profiles.js';
export { DEFAULT_LEVEL, type Player, type Profile, type RankedPlayer } from './domain/profile.js';
export { PlayersModule } from './players.module.js';
export { DeviceLoginModule } from './device-login.module.js';
