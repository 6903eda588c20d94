import { chunked, type Dialect, MOST_ARGUMENTS } from './dialect'

/** Each + deepens an expression by one, and SQLite stops at 1,000. Brackets keep the depth logarithmic. */
const TERMS_IN_A_ROW = 24

export function columnOf(sql: Dialect, { name }: { name: string }): string {
  return `source.${sql.identifier(name)}`
}

export function trimmed(sql: Dialect, text: string): string {
  return sql.trim(text, sql.padding)
}

export function sum(terms: string[]): string {
  if (terms.length > TERMS_IN_A_ROW) return sum(chunked(terms, TERMS_IN_A_ROW).map(sum))
  return terms.length === 1 ? terms[0] : `(${terms.join(terms.length > 3 ? '\n    + ' : ' + ')})`
}

export function greatest(sql: Dialect, terms: string[]): string {
  const ofChunk = (chunk: string[]): string => greatest(sql, chunk)
  if (terms.length > MOST_ARGUMENTS) return greatest(sql, chunked(terms, MOST_ARGUMENTS).map(ofChunk))
  return terms.length === 1 ? terms[0] : `${sql.greatest}(${terms.join(', ')})`
}

/** The result of the first arm whose value equals the subject. */
export function lookUp(
  subject: string,
  arms: [value: string | number, result: string | number][],
  otherwise: string | number
): string {
  return `CASE ${subject} ${arms.map(([value, result]) => `WHEN ${value} THEN ${result}`).join(' ')} ELSE ${otherwise} END`
}
