import type { AppliedChoices } from './read-options'

const SPREADSHEET_ERRORS = [
  '#N/A N/A',
  ...'#N/A #NA #NV #N/B #N/D #NAME?'.split(' '),
  ...'DIV/0 VALUE REF NUM NULL WERT BEZUG ZAHL VALEUR SPILL CALC'.split(' ').map((name) => `#${name}!`)
]

/** Gaps wherever they stand. Case matters: Na is sodium and Nan a name. */
export const MISSING_MARKERS = new Set([
  ...'NA N/A n/a N.A. n.a. NaN nan NaT NULL null (null) [NULL] <null> <NA> \\N ? .'.split(' '),
  ...SPREADSHEET_ERRORS
])

/** Gaps among numbers and dates, where they cannot be values. */
const AMONG_VALUES =
  /^(?:[-–—_.?*/]+|\.[a-z]|n[./]? ?[advr]\.?|k\. ?a\.|[-+]?nan|nat|[(<[]?(?:null|na|blank|empty|none)[)>\]]?|\\n|nil|missing|unknown|undefined|not (?:available|applicable)|no data|-?1\.#(?:ind|qnan)|0000-00-00(?: 00:00:00)?)$/iu

/** Eurostat's colon, perhaps with the letters that say why. */
const COLON = /^: ?(?:[a-z]{1,3}|@[A-Z])?$/

export type MissingChoices = Pick<AppliedChoices, 'gaps' | 'notGaps'>

/** What the user's choices say of a trimmed cell, if anything. A blank is always a gap. */
export function chosenAsMissing(text: string, choices: MissingChoices): boolean | undefined {
  if (text === '' || choices.gaps?.includes(text)) return true
  return choices.notGaps?.includes(text) ? false : undefined
}

export function isMissingAmongValues(text: string, choices: MissingChoices = {}): boolean {
  return (
    chosenAsMissing(text, choices) ??
    (text.length < 25 && (AMONG_VALUES.test(text) || isMissingMarker(text) || COLON.test(text)))
  )
}

/** Whether a trimmed cell marks a gap among levels, before the other levels are considered. */
export function isMissingMarker(text: string): boolean {
  return text.length <= 8 && (MISSING_MARKERS.has(text) || (text[0] === 'E' && /^Err:5\d\d$/.test(text)))
}

const WORLD_REGIONS = new Set('EU AS AF OC SA AN EMEA APAC APJ LATAM LAC MEA MENA ANZ ROW'.split(' '))

/** Among these levels NA is Namibia or North America. */
export function arePlaceCodes(levels: string[]): boolean {
  const sample = levels.slice(0, 500)
  const countries = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' })
  const places = sample.filter(
    (level) => WORLD_REGIONS.has(level) || (/^[A-Z]{2}$/.test(level) && countries.of(level) !== undefined)
  )
  return places.length > 0.7 * sample.length
}
