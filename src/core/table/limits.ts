// Parses detection limits. Laboratories write <0.5 or >120 for a value outside the measurable range. Such a cell is
// read as the limit itself.
import { type NumberCell, scanNumber } from './parse-number'

export const lowerLimitSigns = ['<', '≤', '≦', '＜']
export const upperLimitSigns = ['>', '≥', '≧', '＞']

const ALL_SIGNS = [...lowerLimitSigns, ...upperLimitSigns].join('')
const SIGN = new RegExp(String.raw`^\s*([${ALL_SIGNS}])=?\s*`)

export type LimitSide = 'lower' | 'upper'

/** Parses a cell such as <0.5 or ≥ 70 into `cell`, and returns the side of the limit. Returns null for other text. */
export function scanLimit(text: string, cell: NumberCell): LimitSide | null {
  const sign = SIGN.exec(text)
  if (!sign || !scanNumber(text.slice(sign[0].length), cell)) return null
  return lowerLimitSigns.includes(sign[1]) ? 'lower' : 'upper'
}

export function withoutLimitSign(text: string): string {
  return text.replace(SIGN, '')
}

/** Whether a text starts with the sign of a limit, and has a digit. */
export function looksLikeLimit(text: string): boolean {
  return SIGN.test(text) && /\d/.test(text)
}
