import type { Units } from './units.js';

export interface WeatherQuery {
  /** As the caller typed it. */
  readonly city: string;
  readonly units: Units;
  /** Lower case, such as `fr` or `pt_br`. */
  readonly lang: string;
}

/** What the provider is asked for. NFC, because the compatibility forms rewrite letters of Thai and Lao. */
export function cityNameOf({ city }: WeatherQuery): string {
  return city.trim().normalize('NFC');
}

export function reportKey({ city, units, lang }: WeatherQuery): string {
  return `rendered:${units}:${lang}:${fold(city)}`;
}

export function placeKey({ city, lang }: WeatherQuery, dependsOnLanguage: boolean): string {
  return `place:${dependsOnLanguage ? baseLanguage(lang) : 'any'}:${fold(city)}`;
}

export function baseLanguage(lang: string): string {
  return lang.slice(0, 2);
}

/** Folding further would let a spelling that the provider does not know mark the usual one as unknown. */
function fold(city: string): string {
  return city.trim().toLowerCase().normalize('NFC');
}
