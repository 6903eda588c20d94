// The terms of a column's texts. Splitting them is the same in every fold, so it is done once and kept.
import type { LevelColumn } from '../table/table'
import { wordsIn } from './words'

/** Words; pairs of neighbouring words; runs of letters within a word, in which a space marks its start or end. */
export const termKinds = ['words', 'pairs', 'letters'] as const
export type TermKind = (typeof termKinds)[number]

export const isTermKind = (kind: string): kind is TermKind => termKinds.some((own) => own === kind)

const [SHORTEST_RUN, LONGEST_RUN] = [2, 5]
/** More than a column's distinct words, of which a Map holds fewer. */
const PAIR_BASE = 2 ** 24

/** Numbers terms as they are met. */
class Numbering {
  readonly terms: string[] = []
  private readonly ids = new Map<string, number>()

  idOf(term: string): number {
    let id = this.ids.get(term)
    if (id === undefined) this.ids.set(term, (id = this.terms.push(term) - 1))
    return id
  }
}

/** The terms of one kind. It holds no statistic, so no fold learns of another's rows through it. */
export interface ColumnTerms {
  /** By id. It grows as texts are read. */
  terms: string[]
  /** Calls `take` with the id of each term of a level's text, as often as it occurs. */
  read(code: number, take: (id: number) => void): void
}

function termsByKind({ levels }: LevelColumn): Record<TermKind, ColumnTerms> {
  const [words, runs] = [new Numbering(), new Numbering()]
  const texts = Array<number[] | undefined>(levels.length)
  const wordsOf = (code: number): number[] =>
    (texts[code] ??= wordsIn(levels[code]).map((word) => words.idOf(word)))

  const pairs: string[] = []
  const pairIds = new Map<number, number>()
  const pairOf = (first: number, second: number): number => {
    let id = pairIds.get(first * PAIR_BASE + second)
    if (id === undefined) {
      id = pairs.push(`${words.terms[first]} ${words.terms[second]}`) - 1
      pairIds.set(first * PAIR_BASE + second, id)
    }
    return id
  }

  const runsByWord = new Map<number, number[]>()
  const runsOf = (word: number): number[] => {
    let ids = runsByWord.get(word)
    if (!ids) runsByWord.set(word, (ids = runsIn(words.terms[word]).map((run) => runs.idOf(run))))
    return ids
  }

  return {
    words: { terms: words.terms, read: (code, take) => wordsOf(code).forEach((word) => take(word)) },
    pairs: {
      terms: pairs,
      read(code, take) {
        const own = wordsOf(code)
        for (let at = 1; at < own.length; at++) take(pairOf(own[at - 1], own[at]))
      }
    },
    letters: {
      terms: runs.terms,
      read(code, take) {
        for (const word of wordsOf(code)) for (const run of runsOf(word)) take(run)
      }
    }
  }
}

function runsIn(word: string): string[] {
  const letters = [' ', ...word, ' ']
  const runs: string[] = []
  for (let length = SHORTEST_RUN; length <= LONGEST_RUN; length++)
    for (let at = 0; at + length <= letters.length; at++) runs.push(letters.slice(at, at + length).join(''))
  return runs
}

const known = new WeakMap<string[], Record<TermKind, ColumnTerms>>()

export function termsOf(column: LevelColumn, kind: TermKind): ColumnTerms {
  const all = known.get(column.levels) ?? termsByKind(column)
  known.set(column.levels, all)
  return all[kind]
}
