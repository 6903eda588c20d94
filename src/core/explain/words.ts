// What a model makes of the words of its texts.
import type { Feature } from '../features/preparation'
import { runsIn } from '../features/terms'
import { termNames, type TextFeature, textsAmong } from '../features/text-feature'
import { wordsIn } from '../features/words'
import { addSparseRow } from '../numeric/sparse'
import type { Predictor } from '../pipeline/model'
import { addTermWeights } from '../svm/linear'
import { findsOutliers, hasClasses } from '../tasks/by-task'

export interface WeightedWord {
  word: string
  weight: number
}

export interface TellingWords {
  feature: string
  /** For each class in turn; or, with one machine, for a negative score and for a positive one. The heaviest first. */
  sides: WeightedWord[][]
}

/**
 * Ranks terms by Σ λᵢ yᵢ xᵢ, which for a linear kernel is their weight θ, averaged over a class's machines.
 * Runs of letters are listed only where there is nothing else.
 */
export function tellingWords(
  { svm, preparation, fittedTarget }: Predictor,
  most: number,
  mostSides = Infinity
): TellingWords[] {
  const { sparse, rows, columns } = svm.vectors
  // One class's vectors are its unusual rows, and all pull the same way.
  if (!sparse || findsOutliers(fittedTarget)) return []
  const count = hasClasses(fittedTarget) ? fittedTarget.classes.length : 2
  const shares = Array.from({ length: count }, () => new Float64Array(rows))
  for (const { pair, vectors, coefficients } of svm.machines) {
    const [negative, positive] = pair ?? [0, 1]
    vectors.forEach((vector, at) => {
      shares[positive][vector] += coefficients[at] / (count - 1)
      shares[negative][vector] -= coefficients[at] / (count - 1)
    })
  }
  const weights = new Float64Array(sparse.columns)
  return textsAmong(preparation.features).map(({ feature, first }) => {
    const whole = feature.vocabularies.filter(({ kind }) => kind !== 'letters')
    const names = termNames(whole.length > 0 ? { ...feature, vocabularies: whole } : feature)
    const sides = shares.slice(0, mostSides).map((own, side) => {
      weights.fill(0)
      for (const { pair, sparseWeights } of svm.machines) {
        const place = (pair ?? [0, 1]).indexOf(side)
        if (sparseWeights && place >= 0)
          addTermWeights(sparseWeights, (place === 1 ? 1 : -1) / (count - 1), weights, columns)
      }
      own.forEach((share, vector) => share !== 0 && addSparseRow(sparse, vector, share, weights, 0))
      return heaviest(names, weights.subarray(first, first + names.length), most)
    })
    return { feature: feature.name, sides }
  })
}

function heaviest(names: string[], weights: Float64Array, most: number): WeightedWord[] {
  const kept: WeightedWord[] = []
  weights.forEach((weight, at) => {
    if (weight <= (kept.at(most - 1)?.weight ?? 0)) return
    kept.splice(kept.findLastIndex((other) => other.weight >= weight) + 1, 0, { word: names[at], weight })
    kept.splice(most)
  })
  return kept
}

/**
 * Shares the parts of a row's terms, which are in these sparse columns, among the words of one of its texts: a pair's
 * between its two, and a run of letters' among those that have it. The largest come first.
 */
export function wordParts(
  features: Feature[],
  feature: TextFeature,
  text: string,
  columns: Int32Array,
  parts: number[]
): WeightedWord[] {
  const first = textsAmong(features).find((own) => own.feature === feature)?.first ?? 0
  const words = new Map(wordsIn(text).map((word) => [word, 0]))
  const havingRun = new Map<string, string[]>()
  if (feature.vocabularies.some(({ kind }) => kind === 'letters'))
    for (const word of words.keys())
      for (const run of runsIn(word)) havingRun.set(run, [...(havingRun.get(run) ?? []), word])
  parts.forEach((part, at) => {
    let place = columns[at] - first
    for (const { kind, terms } of feature.vocabularies) {
      const term = place >= 0 && place < terms.length ? terms[place] : null
      const owners = term === null ? [] : kind === 'letters' ? (havingRun.get(term) ?? []) : term.split(' ')
      for (const word of owners) words.set(word, (words.get(word) ?? 0) + part / owners.length)
      place -= terms.length
    }
  })
  return Array.from(words, ([word, weight]) => ({ word, weight }))
    .filter(({ weight }) => weight !== 0)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
}
