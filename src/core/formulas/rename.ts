import type { Rename } from '../table/read-options'
import { resolveName } from './compile'
import { bracketed, isSign, type Token, tokenise } from './tokens'

/** A bare word names a column, unless a bracket after it makes it a function. */
function isColumnReference({ kind }: Token, next: Token | undefined): boolean {
  return kind === 'column' || (kind === 'word' && !isSign(next, '('))
}

/** Lists the names of the columns that a formula reads, as they are written in it. */
export function namesReadBy(text: string): string[] {
  const isCondition = ({ kind, value }: Token): boolean => kind === 'word' && /^(true|false)$/i.test(value)
  return tokenise(text)
    .filter((token, at, tokens) => isColumnReference(token, tokens[at + 1]) && !isCondition(token))
    .map(({ value }) => value)
}

/** Rewrites a formula's text for a column that is renamed. `names` are all the table's names before that change. */
export function withColumnRenamed(text: string, { from, to }: Rename, names: string[]): string {
  const references = tokenise(text).filter(
    (token, at, tokens) =>
      isColumnReference(token, tokens[at + 1]) && resolveName(token.value, names) === from
  )
  let renamed = text
  // Replacing from right to left keeps the positions of earlier references valid.
  for (const reference of references.toReversed())
    renamed = renamed.slice(0, reference.from) + bracketed(to) + renamed.slice(reference.to)
  return renamed
}
