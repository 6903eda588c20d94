// Short phrases for the choice of a target and of features.
import { counted } from '#core/phrases'
import type { Exclusion } from '#core/defaults/exclusion'
import type { Selection } from '#core/settings/selection'

export const exclusionWords: Record<Exclusion | 'leak' | 'tied' | 'unknown-ahead', string> = {
  identifier: 'an identifier',
  personal: 'personal data',
  leak: 'gives the target away',
  tied: 'tied to the target',
  'unknown-ahead': 'not known in advance',
  text: 'free text',
  constant: 'constant',
  empty: 'empty',
  date: 'a date'
}

/** For example, "the best 5 features by relevance". */
export function describeSelection({ method, count }: Selection): string {
  const criterion = method === 'top' ? 'relevance' : 'recursive elimination'
  return `the best ${counted(count, 'feature')} by ${criterion}`
}

export const NO_TARGET = 'Nothing: find unusual rows'
