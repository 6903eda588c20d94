// Recognises the texts that files use for missing values, such as NA.
import type { AppliedChoices } from './read-options'

const SPREADSHEET_ERRORS = [
  '#N/A N/A',
  ...'#N/A #NA #NV #N/B #N/D #NAME?'.split(' '),
  ...'DIV/0 VALUE REF NUM NULL WERT BEZUG ZAHL VALEUR SPILL CALC'.split(' ').map((name) => `#${name}!`)
]

/** Markers that mean missing in a column of any type. Case matters, because Na is sodium and Nan is a name. */
export const MISSING_MARKERS = new Set([
  ...'NA N/A n/a N.A. n.a. NaN nan NaT NULL null (null) [NULL] <null> <NA> \\N ? .'.split(' '),
  ...SPREADSHEET_ERRORS
])

/** Markers that mean missing only in number and date columns. In a category they could be levels. */
const MARKER_AMONG_VALUES =
  /^(?:[-–—_.?*/]+|\.[a-z]|n[./]? ?[advr]\.?|k\. ?a\.|[-+]?nan|nat|[(<[]?(?:null|na|blank|empty|none)[)>\]]?|\\n|nil|missing|unknown|undefined|not (?:available|applicable)|no data|-?1\.#(?:ind|qnan)|0000-00-00(?: 00:00:00)?)$/iu

/** Eurostat writes a colon, perhaps with letters that say why the value is missing. */
const EUROSTAT_COLON = /^: ?(?:[a-z]{1,3}|@[A-Z])?$/
const LIBREOFFICE_ERROR = /^Err:5\d\d$/

/** Length limits that let longer cells skip the checks. */
const LONGEST_MARKER = 8
const LONGEST_MARKER_AMONG_VALUES = 24

export type MissingChoices = Pick<AppliedChoices, 'gaps' | 'notGaps'>

/** Whether the user's choices make a trimmed cell missing, or undefined if they do not list it. Blanks are missing. */
export function chosenAsMissing(text: string, choices: MissingChoices): boolean | undefined {
  if (text === '' || choices.gaps?.includes(text)) return true
  return choices.notGaps?.includes(text) ? false : undefined
}

/** Whether a trimmed cell is missing in a column of numbers or dates. */
export function isMissingAmongValues(text: string, choices: MissingChoices = {}): boolean {
  const chosen = chosenAsMissing(text, choices)
  if (chosen !== undefined) return chosen
  if (text.length > LONGEST_MARKER_AMONG_VALUES) return false
  return MARKER_AMONG_VALUES.test(text) || isMissingMarker(text) || EUROSTAT_COLON.test(text)
}

/** Whether a trimmed cell is a missing-value marker in a category or text column, regardless of the other levels. */
export function isMissingMarker(text: string): boolean {
  if (text.length > LONGEST_MARKER) return false
  return MISSING_MARKERS.has(text) || (text[0] === 'E' && LIBREOFFICE_ERROR.test(text))
}

const WORLD_REGIONS = new Set('EU AS AF OC SA AN EMEA APAC APJ LATAM LAC MEA MENA ANZ ROW'.split(' '))
const LEVELS_CHECKED = 500
const MIN_SHARE_OF_PLACES = 0.7

/** Whether the levels are codes of countries or regions. NA is then Namibia or North America. */
export function arePlaceCodes(levels: string[]): boolean {
  const sample = levels.slice(0, LEVELS_CHECKED)
  const countries = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' })
  const places = sample.filter(
    (level) => WORLD_REGIONS.has(level) || (/^[A-Z]{2}$/.test(level) && countries.of(level) !== undefined)
  )
  return places.length > MIN_SHARE_OF_PLACES * sample.length
}
