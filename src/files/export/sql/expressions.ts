// Small pieces of SQL that every dialect writes alike.
import { chunked, type Dialect, MAX_ARGUMENTS } from './dialect'

/**
 * Each operator adds one level of depth, and SQLite allows 1,000. Bracketing terms in groups keeps the depth
 * logarithmic.
 */
const MAX_CHAINED_TERMS = 24
const MAX_TERMS_ON_ONE_LINE = 3

/** Returns a cell as text, without its padding. */
export function trimmedText(sql: Dialect, cell: string): string {
  return sql.trimPadding(sql.asText(cell))
}

export function sum(terms: string[]): string {
  if (terms.length > MAX_CHAINED_TERMS) return sum(chunked(terms, MAX_CHAINED_TERMS).map(sum))
  if (terms.length === 1) return terms[0]
  const plus = terms.length > MAX_TERMS_ON_ONE_LINE ? '\n    + ' : ' + '
  return `(${terms.join(plus)})`
}

export function concatenate(sql: Dialect, texts: string[]): string {
  if (texts.length <= MAX_CHAINED_TERMS) return sql.concatenate(texts)
  return concatenate(sql, chunked(texts, MAX_CHAINED_TERMS).map(sql.concatenate))
}

export function greatest(sql: Dialect, terms: string[]): string {
  if (terms.length > MAX_ARGUMENTS) {
    const greatestByChunk = chunked(terms, MAX_ARGUMENTS).map((chunk) => greatest(sql, chunk))
    return greatest(sql, greatestByChunk)
  }
  return terms.length === 1 ? terms[0] : `${sql.greatest}(${terms.join(', ')})`
}

/** Returns the result of the first arm whose key equals the subject. */
export function lookUp(
  subject: string,
  arms: [key: string | number, result: string | number][],
  otherwise: string | number
): string {
  const branches = arms.map(([key, result]) => `WHEN ${key} THEN ${result}`)
  return `CASE ${subject} ${branches.join(' ')} ELSE ${otherwise} END`
}
