// Accounts write a dash for a nil amount. Tables of measurements write one for a value that was not taken.
import { meanAndDeviation } from '../numeric/statistics'
import type { DashMeaning } from './read-options'

export const dashes = ['-', '–', '—', '−']

/** This matches a dash with the padding of a spreadsheet's accounting format, a negative in brackets, or thousands with cents. */
const MONEY_FORMAT = /^ [-–] {2,}$|^\s*\([\d.,' ]+\)\s*$|\d[.,' \u00a0\u202f]\d{3}[.,]\d\d\s*$/

const AMOUNT_NAME =
  /(?<![a-z])(?:amount|amt|arrears|balance|bonus|charge|cost|credit|debit|debt|deposit|discount|due|expense|fee|income|owed|paid|payment|profit|refund|revenue|sales|spend|tax|betrag|saldo|umsatz|montant|importe)s?(?![a-z])/i
const MEASUREMENT_NAME =
  /(?<![a-z])(?:age|altitude|area|depth|distance|duration|height|length|level|mass|pressure|score|speed|temp|temperature|weight|width|year|[kcm]m|[km]g|ms)s?(?![a-z])/i

/** Ages, ratings, percentages and most of a laboratory's values stay below this. */
const MIN_LARGE_AMOUNT = 200
/** Amounts spread widely for their size. The sizes of bodies and parts have a smaller coefficient of variation. */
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
  /** How many of its zeros were written as a dash beside a currency sign. */
  currencyDashes: number
  /** The column has a currency sign, or a cell with `hasMoneyFormat`. */
  writtenAsMoney: boolean
  /** The column has percentages, or limits of measurement. */
  writtenAsMeasurements: boolean
}

/** A dash is 0 among amounts, unless the column writes its zeros as digits. */
export function meaningOfDash(evidence: DashEvidence): DashMeaning {
  const present = evidence.values.filter((value) => !Number.isNaN(value))
  const zeros = present.filter((value) => value === 0).length
  if (zeros > evidence.currencyDashes) return 'missing'
  if (evidence.writtenAsMoney) return 'zero'
  if (evidence.writtenAsMeasurements) return 'missing'
  return areAmounts(present, evidence.name) ? 'zero' : 'missing'
}

/** Amounts are whole or have cents, and are large and widely spread. The column's name decides where it is plain. */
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
