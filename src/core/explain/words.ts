// Finds the words that affect a model's scores most, overall and for one row.
import type { Feature } from '../features/preparation'
import { letterRunsIn } from '../features/terms'
import { termNames, type TextFeature, textsAmong } from '../features/text-feature'
import { wordsIn } from '../features/words'
import { addSparseRow } from '../numeric/sparse'
import type { Predictor } from '../pipeline/model'
import { addTermWeights } from '../svm/linear'
import type { Svm } from '../svm/svm'
import { hasClasses, needsTarget } from '../tasks/by-task'

export interface WeightedWord {
  word: string
  weight: number
}

export interface StrongestWords {
  feature: string
  /**
   * One list for each class or, with one machine, for a negative and a positive score. Each list is sorted by
   * descending weight.
   */
  sides: WeightedWord[][]
}

/** Returns each vector's coefficient λᵢ yᵢ towards each side, averaged over that side's machines. */
function coefficientsBySide({ machines, vectors }: Svm, sideCount: number): Float64Array[] {
  const bySide = Array.from({ length: sideCount }, () => new Float64Array(vectors.rows))
  for (const machine of machines) {
    const [negative, positive] = machine.pair ?? [0, 1]
    machine.vectors.forEach((vector, at) => {
      const coefficient = machine.coefficients[at] / (sideCount - 1)
      bySide[positive][vector] += coefficient
      bySide[negative][vector] -= coefficient
    })
  }
  return bySide
}

/**
 * Adds the stored term weights towards one side. Machines store these weights only if the model was saved without its
 * support vectors.
 */
function addStoredWeights(
  { machines, vectors }: Svm,
  side: number,
  sideCount: number,
  weights: Float64Array
): void {
  for (const { pair, sparseWeights } of machines) {
    const [negative, positive] = pair ?? [0, 1]
    if (!sparseWeights || (side !== negative && side !== positive)) continue
    const sign = side === positive ? 1 : -1
    addTermWeights(sparseWeights, sign / (sideCount - 1), weights, vectors.columns)
  }
}

/** Returns the terms with the largest positive weights, in descending order. */
function heaviestTerms(names: string[], weights: Float64Array, limit: number): WeightedWord[] {
  const heaviest: WeightedWord[] = []
  weights.forEach((weight, at) => {
    const weightToBeat = heaviest.at(limit - 1)?.weight ?? 0
    if (weight <= weightToBeat) return
    const position = heaviest.findLastIndex((other) => other.weight >= weight) + 1
    heaviest.splice(position, 0, { word: names[at], weight })
    if (heaviest.length > limit) heaviest.pop()
  })
  return heaviest
}

/**
 * Ranks each text's terms by Σ λᵢ yᵢ xᵢ, which for a linear kernel is their weight θ, averaged over a class's machines.
 * Runs of letters are listed only for a text that has no other terms.
 */
export function strongestWords(
  { svm, preparation, fittedTarget }: Predictor,
  maxWords: number,
  maxSides = Infinity
): StrongestWords[] {
  const { sparse } = svm.vectors
  // In an outlier model, the support vectors are the unusual rows and all have the same sign, so there are no sides.
  if (!sparse || !needsTarget(fittedTarget)) return []
  const sideCount = hasClasses(fittedTarget) ? fittedTarget.classes.length : 2
  const coefficients = coefficientsBySide(svm, sideCount).slice(0, maxSides)
  const weights = new Float64Array(sparse.columns)
  return textsAmong(preparation.features).map(({ feature, first }) => {
    const wordVocabularies = feature.vocabularies.filter(({ kind }) => kind !== 'letters')
    const names = termNames(
      wordVocabularies.length > 0 ? { ...feature, vocabularies: wordVocabularies } : feature
    )
    const sides = coefficients.map((sideCoefficients, side) => {
      weights.fill(0)
      addStoredWeights(svm, side, sideCount, weights)
      sideCoefficients.forEach((coefficient, vector) => {
        if (coefficient !== 0) addSparseRow(sparse, vector, coefficient, weights, 0)
      })
      return heaviestTerms(names, weights.subarray(first, first + names.length), maxWords)
    })
    return { feature: feature.name, sides }
  })
}

/** Maps each run of letters to the words that contain it. */
function wordsByRun(words: Iterable<string>): Map<string, string[]> {
  const byRun = new Map<string, string[]>()
  for (const word of words) {
    for (const run of letterRunsIn(word)) byRun.set(run, [...(byRun.get(run) ?? []), word])
  }
  return byRun
}

/** What each of a row's terms adds to its score. `columns` has the terms' sparse columns. */
export interface TermParts {
  columns: Int32Array
  parts: number[]
}

/**
 * Distributes the parts of a row's terms among the words of one text. A word pair's part is split between its two
 * words. A letter run's part is split among the words that contain the run. The word with the largest absolute part
 * comes first.
 */
export function wordParts(
  features: Feature[],
  feature: TextFeature,
  text: string,
  { columns, parts }: TermParts
): WeightedWord[] {
  const firstColumn = textsAmong(features).find((entry) => entry.feature === feature)?.first ?? 0
  const partByWord = new Map(wordsIn(text, feature.splitsVowels).map((word) => [word, 0]))
  const hasRuns = feature.vocabularies.some(({ kind }) => kind === 'letters')
  const byRun = wordsByRun(hasRuns ? partByWord.keys() : [])

  /**
   * Returns the words that a sparse column refers to, or none if it belongs to another text. The vocabularies' columns
   * are consecutive.
   */
  function wordsOfColumn(column: number): string[] {
    let index = column - firstColumn
    if (index < 0) return []
    for (const { kind, terms } of feature.vocabularies) {
      if (index < terms.length)
        return kind === 'letters' ? (byRun.get(terms[index]) ?? []) : terms[index].split(' ')
      index -= terms.length
    }
    return []
  }

  parts.forEach((part, at) => {
    const words = wordsOfColumn(columns[at])
    for (const word of words) partByWord.set(word, (partByWord.get(word) ?? 0) + part / words.length)
  })
  return Array.from(partByWord, ([word, weight]) => ({ word, weight }))
    .filter(({ weight }) => weight !== 0)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
}
