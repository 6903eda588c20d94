// Splits a column's texts into terms. The result is the same in every fold, so it is cached.
import { concatenate } from '../numeric/arrays'
import { avalanche } from '../numeric/random'
import type { LevelColumn } from '../table/table'
import { wordsIn } from './words'

/**
 * A term is a word, a pair of neighbouring words, or a run of letters, in which a space marks a word's start or end.
 */
export const termKinds = ['words', 'pairs', 'letters'] as const
export type TermKind = (typeof termKinds)[number]

export const isTermKind = (kind: string): kind is TermKind => termKinds.some((termKind) => termKind === kind)

const SHORTEST_RUN = 2
const LONGEST_RUN = 5

/** Assigns consecutive ids to terms, in order of first appearance. */
class Numbering {
  readonly terms: string[] = []
  private readonly ids = new Map<string, number>()

  idOf(term: string): number {
    let id = this.ids.get(term)
    if (id === undefined) {
      id = this.terms.length
      this.terms.push(term)
      this.ids.set(term, id)
    }
    return id
  }
}

/** This multiplier, 2³² over the golden ratio, spreads small numbers over all the bits. */
const HASH_MULTIPLIER = 0x9e3779b9

/**
 * Assigns consecutive ids to word pairs, with an open-addressing hash table. There can be millions of pairs, and a Map
 * is several times slower.
 */
class PairNumbering {
  /** A pair's first word is at 2 × id, and its second word follows. */
  words = new Int32Array(1024)
  private count = 0
  /**
   * A slot holds a pair's id + 1, or 0 if it is free. The number of slots is a power of 2, and at most half are used.
   */
  private slots = new Int32Array(1024)

  idOf(first: number, second: number): number {
    const slot = this.slotOf(first, second)
    if (this.slots[slot] > 0) return this.slots[slot] - 1
    const id = this.count++
    this.words[2 * id] = first
    this.words[2 * id + 1] = second
    this.slots[slot] = id + 1
    if (2 * this.count === this.slots.length) this.grow()
    return id
  }

  /** Finds the slot that holds a pair, or else the free slot where it belongs. */
  private slotOf(first: number, second: number): number {
    const { slots, words } = this
    const mask = slots.length - 1
    let slot = avalanche(Math.imul(first, HASH_MULTIPLIER) + second) & mask
    while (true) {
      const id = slots[slot] - 1
      if (id < 0 || (words[2 * id] === first && words[2 * id + 1] === second)) return slot
      slot = (slot + 1) & mask
    }
  }

  private grow(): void {
    // Doubles the capacity. New pairs overwrite the second copy.
    this.words = concatenate([this.words, this.words], Int32Array)
    this.slots = new Int32Array(this.words.length)
    for (let id = 0; id < this.count; id++)
      this.slots[this.slotOf(this.words[2 * id], this.words[2 * id + 1])] = id + 1
  }
}

/** A column's terms of one kind, numbered from 0. No counts are stored, so sharing it between folds leaks nothing. */
export interface ColumnTerms {
  termOf(id: number): string
  /** Calls `take` with the term's id for each occurrence of a term in a level's text. */
  read(code: number, take: (id: number) => void): void
}

function termsByKind({ levels }: LevelColumn, splitsVowels: boolean): Record<TermKind, ColumnTerms> {
  const words = new Numbering()
  const pairs = new PairNumbering()
  const runs = new Numbering()

  const wordsByLevel = Array<number[] | undefined>(levels.length)
  const wordsOf = (code: number): number[] => {
    wordsByLevel[code] ??= wordsIn(levels[code], splitsVowels).map((word) => words.idOf(word))
    return wordsByLevel[code]
  }

  const pairsByLevel = Array<number[] | undefined>(levels.length)
  const pairsOf = (code: number): number[] => {
    const wordIds = wordsOf(code)
    pairsByLevel[code] ??= wordIds.slice(1).map((word, at) => pairs.idOf(wordIds[at], word))
    return pairsByLevel[code]
  }

  const runsByWord = new Map<number, number[]>()
  const runsOf = (word: number): number[] => {
    let ids = runsByWord.get(word)
    if (!ids) {
      ids = letterRunsIn(words.terms[word]).map((run) => runs.idOf(run))
      runsByWord.set(word, ids)
    }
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
        for (const pair of pairsOf(code)) take(pair)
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

/** Lists a word's runs of letters, which are also called character n-grams. */
export function letterRunsIn(word: string): string[] {
  const letters = [' ', ...word, ' ']
  const runs: string[] = []
  for (let length = SHORTEST_RUN; length <= LONGEST_RUN; length++)
    for (let at = 0; at + length <= letters.length; at++) runs.push(letters.slice(at, at + length).join(''))
  return runs
}

const termsByLevels = new WeakMap<string[], Record<TermKind, ColumnTerms>>()

/** Returns a column's terms of one kind. They are cached, except with the rare `splitsVowels`: see `wordsIn`. */
export function termsOf(column: LevelColumn, kind: TermKind, splitsVowels = false): ColumnTerms {
  if (splitsVowels) return termsByKind(column, true)[kind]
  const byKind = termsByLevels.get(column.levels) ?? termsByKind(column, false)
  termsByLevels.set(column.levels, byKind)
  return byKind[kind]
}
