// Decides what a dash among numbers means. In accounting it means zero, and among measurements it means missing.
import { meanAndDeviation } from '../numeric/statistics'
import type { DashMeaning } from './read-options'

export const dashes = ['-', '–', '—', '−']

/** Matches accounting notation: a padded dash, a negative number in brackets, or thousands with cents. */
const MONEY_FORMAT = /^ [-–] {2,}$|^\s*\([\d.,' ]+\)\s*$|\d[.,' \u00a0\u202f]\d{3}[.,]\d\d\s*$/

const AMOUNT_NAME =
  /(?<![a-z])(?:amount|amt|arrears|balance|bonus|charge|cost|credit|debit|debt|deposit|discount|due|expense|fee|income|owed|paid|payment|profit|refund|revenue|sales|spend|tax|betrag|saldo|umsatz|montant|importe)s?(?![a-z])/i
const MEASUREMENT_NAME =
  /(?<![a-z])(?:age|altitude|area|depth|distance|duration|height|length|level|mass|pressure|score|speed|temp|temperature|weight|width|year|[kcm]m|[km]g|ms)s?(?![a-z])/i

/** Ages, ratings, percentages and most laboratory values are below this size. */
const MIN_LARGE_AMOUNT = 200
/** The minimum coefficient of variation for amounts of money. Physical measurements usually vary less. */
const MIN_VARIATION = 0.3

export function isDash(trimmed: string): boolean {
  return dashes.includes(trimmed)
}

export function hasMoneyFormat(text: string): boolean {
  return MONEY_FORMAT.test(text)
}

export interface DashEvidence {
  name: string
  /** The column's numbers, with NaN for its dashes and its missing values. */
  values: Float64Array
  /** The number of zeros that were written as a dash next to a currency sign. */
  currencyDashes: number
  /** The column has a currency sign, or a cell with `hasMoneyFormat`. */
  writtenAsMoney: boolean
  /** The column has percentages, or detection limits such as <0.5. */
  writtenAsMeasurements: boolean
}

/** A dash means 0 in a column of money amounts, unless the column also has zeros written as digits. */
export function meaningOfDash(evidence: DashEvidence): DashMeaning {
  const present = evidence.values.filter((value) => !Number.isNaN(value))
  const zeroCount = present.filter((value) => value === 0).length
  if (zeroCount > evidence.currencyDashes) return 'missing'
  if (evidence.writtenAsMoney) return 'zero'
  if (evidence.writtenAsMeasurements) return 'missing'
  return areAmounts(present, evidence.name) ? 'zero' : 'missing'
}

/**
 * Whether the values look like amounts of money. A recognised column name decides. Otherwise the values must be whole
 * or have cents, and be large and widely spread.
 */
function areAmounts(values: Float64Array, name: string): boolean {
  if (MEASUREMENT_NAME.test(name)) return false
  if (AMOUNT_NAME.test(name)) return true
  const hasCents = haveAtMostDecimals(values, 2) && !haveAtMostDecimals(values, 1)
  const isWholeOrCents = haveAtMostDecimals(values, 0) || hasCents
  const isLarge = values.some((value) => Math.abs(value) >= MIN_LARGE_AMOUNT)
  const { mean, deviation } = meanAndDeviation(values)
  return isWholeOrCents && isLarge && deviation >= MIN_VARIATION * Math.abs(mean)
}

const ROUNDING_TOLERANCE = 1e-4

function haveAtMostDecimals(values: Float64Array, decimals: number): boolean {
  const scale = 10 ** decimals
  return values.every((value) => Math.abs(value * scale - Math.round(value * scale)) < ROUNDING_TOLERANCE)
}
