// A table's cell as one of a model's levels, as `predict` reads it.
import type { Expression } from '#core/features/expression'
import { levelSpellings } from '../layout'
import type { Dialect } from './dialect'
import { columnOf, lookUp, trimmed } from './expressions'

type Arm = [text: string, value: number]

/** SQLite's lower() leaves all but ASCII as it is. */
function variants(text: string): string[] {
  return /[^ -~]/.test(text) ? [text.toLowerCase(), text.toUpperCase()] : []
}

/** The levels that share a number, as the pooled ones do, share a list. */
function lookUpAmong(subject: string, arms: [key: string, result: string][], otherwise: string): string {
  const lists = [...Map.groupBy(arms, ([, result]) => result)].filter(([, own]) => own.length > 8)
  const listed = new Set(lists.map(([result]) => result))
  const tests = lists.map(
    ([result, own]) => `WHEN ${subject} IN (${own.map(([key]) => key).join(', ')}) THEN ${result}`
  )
  const rest = tests.length > 0 ? `CASE ${tests.join(' ')} ELSE ${otherwise} END` : otherwise
  const single = arms.filter(([, result]) => !listed.has(result))
  return single.length > 0 ? lookUp(subject, single, rest) : rest
}

export function levelNumber(
  sql: Dialect,
  node: Expression & { op: 'level' },
  literal: (value: number) => string
): string {
  const { otherwise } = node
  const spellings = levelSpellings(node, variants)
  const keyOf = (text: string): string => text.trim().replace(/[A-Z]/g, (letter) => letter.toLowerCase())
  const byKey = Map.groupBy(spellings, ({ text }) => text.trim().toLowerCase())
  // A marker is a gap only in its own case, and case or padding may be all that tells two levels apart.
  const isExact = ({ text, isMissing: isGap }: (typeof spellings)[number]): boolean =>
    (isGap && text !== '') ||
    new Set(
      byKey
        .get(text.trim().toLowerCase())
        ?.filter((other) => !other.isMissing)
        .map(({ value }) => value)
    ).size > 1
  const differs = ({ text }: (typeof spellings)[number]): boolean =>
    !!byKey.get(text.trim().toLowerCase())?.some(({ value }) => !Object.is(value, otherwise))
  const needed = spellings.filter(differs)
  const arms = (pairs: Arm[], printed: (text: string) => string): [string, string][] =>
    [...new Map(pairs)].map(([text, value]) => [printed(text), literal(value)])
  const exact = needed.filter(isExact).map(({ text, value }): Arm => [text, value])
  const loose = needed
    .filter((spelling) => !isExact(spelling))
    .map(({ text, value }): Arm => [keyOf(text), value])

  const cell = `coalesce(${sql.asText(columnOf(sql, node.source))}, '')`
  const bare = trimmed(sql, cell)
  // What lower() does beyond ASCII depends on the database, so it is left to treat both sides alike.
  const lowered = (text: string): string =>
    /[^ -~]/.test(text) ? `lower(${sql.text(text)})` : sql.text(text)
  const byCase = lookUpAmong(`lower(${bare})`, arms(loose, lowered), literal(otherwise))
  const isPadded = ([text]: Arm): boolean => text !== text.trim()
  const unpadded = lookUpAmong(
    bare,
    arms(
      exact.filter((arm) => !isPadded(arm)),
      sql.text
    ),
    byCase
  )
  return lookUpAmong(cell, arms(exact.filter(isPadded), sql.text), unpadded)
}
