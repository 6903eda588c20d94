// The terms of a column's texts. Splitting them is the same in every fold, so it is done once and kept.
import { joined } from '../numeric/arrays'
import { avalanche } from '../numeric/random'
import type { LevelColumn } from '../table/table'
import { wordsIn } from './words'

/** Words; pairs of neighbouring words; runs of letters within a word, in which a space marks its start or end. */
export const termKinds = ['words', 'pairs', 'letters'] as const
export type TermKind = (typeof termKinds)[number]

export const isTermKind = (kind: string): kind is TermKind => termKinds.some((own) => own === kind)

const SHORTEST_RUN = 2
const LONGEST_RUN = 5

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

/** Likewise for pairs of words, by open addressing: there are millions, and a Map of them is several times as slow. */
class PairNumbering {
  /** By id: the first word, then the second. */
  words = new Int32Array(1024)
  count = 0
  /** Each id + 1, or 0. At most half are taken. */
  private slots = new Int32Array(1024)

  idOf(first: number, second: number): number {
    const slot = this.slotOf(first, second)
    if (this.slots[slot] > 0) return this.slots[slot] - 1
    this.words[2 * this.count] = first
    this.words[2 * this.count + 1] = second
    this.slots[slot] = ++this.count
    if (2 * this.count === this.slots.length) this.grow()
    return this.count - 1
  }

  private slotOf(first: number, second: number): number {
    const { slots, words } = this
    for (let slot = avalanche(Math.imul(first, 0x9e3779b9) + second); ; slot++) {
      const id = slots[(slot &= slots.length - 1)] - 1
      if (id < 0 || (words[2 * id] === first && words[2 * id + 1] === second)) return slot
    }
  }

  private grow(): void {
    this.words = joined([this.words, this.words], Int32Array)
    this.slots = new Int32Array(this.words.length)
    for (let id = 0; id < this.count; id++)
      this.slots[this.slotOf(this.words[2 * id], this.words[2 * id + 1])] = id + 1
  }
}

/** The terms of one kind, numbered from 0. It holds no statistic, so no fold learns of another's rows through it. */
export interface ColumnTerms {
  termOf(id: number): string
  /** Calls `take` with the id of each term of a level's text, as often as it occurs. */
  read(code: number, take: (id: number) => void): void
}

function termsByKind({ levels }: LevelColumn): Record<TermKind, ColumnTerms> {
  const words = new Numbering()
  const pairs = new PairNumbering()
  const runs = new Numbering()
  const texts = Array<number[] | undefined>(levels.length)
  const wordsOf = (code: number): number[] =>
    (texts[code] ??= wordsIn(levels[code]).map((word) => words.idOf(word)))

  const runsByWord = new Map<number, number[]>()
  const runsOf = (word: number): number[] => {
    let ids = runsByWord.get(word)
    if (!ids) runsByWord.set(word, (ids = runsIn(words.terms[word]).map((run) => runs.idOf(run))))
    return ids
  }

  return {
    words: {
      termOf: (id) => words.terms[id],
      read: (code, take) => wordsOf(code).forEach((word) => take(word))
    },
    pairs: {
      termOf: (id) => `${words.terms[pairs.words[2 * id]]} ${words.terms[pairs.words[2 * id + 1]]}`,
      read(code, take) {
        const own = wordsOf(code)
        for (let at = 1; at < own.length; at++) take(pairs.idOf(own[at - 1], own[at]))
      }
    },
    letters: {
      termOf: (id) => runs.terms[id],
      read(code, take) {
        for (const word of wordsOf(code)) for (const run of runsOf(word)) take(run)
      }
    }
  }
}

export function runsIn(word: string): string[] {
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
