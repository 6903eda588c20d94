// What a model makes of the words of its texts.
import { encodeRecords } from '../features/encode'
import type { FeatureValue } from '../features/preparation'
import { termNames, textsAmong } from '../features/text-feature'
import { wordsIn } from '../features/words'
import { addSparseRow } from '../numeric/sparse'
import type { Predictor } from '../pipeline/model'
import { decide } from '../svm/simd/decide'
import type { Machine } from '../svm/svm'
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

/** A longer text is judged by its first so many distinct words. */
const MOST_WORDS_LEFT_OUT = 400

/**
 * Ranks terms by Σ λᵢ yᵢ xᵢ, which for a linear kernel is their weight θ, averaged over a class's machines.
 * Runs of letters are listed only where there is nothing else.
 */
export function tellingWords(
  { svm, preparation, fittedTarget }: Predictor,
  most: number,
  mostSides = Infinity
): TellingWords[] {
  const { sparse, rows } = svm.vectors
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
    const sides = shares.slice(0, mostSides).map((own) => {
      weights.fill(0)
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
 * For each word of a record's texts, how much lower a machine's score would be without it, the largest change first.
 * That counts its pairs and its runs of letters too, with any kernel.
 */
export function wordEffects(
  { svm, preparation }: Predictor,
  machine: Machine,
  record: FeatureValue[]
): WeightedWord[] {
  const variants = preparation.features.flatMap(({ type }, at) => {
    const words = type === 'text' ? wordsIn(String(record[at] ?? '')) : []
    return [...new Set(words)].slice(0, MOST_WORDS_LEFT_OUT).map((word) => ({
      word,
      record: record.with(at, words.filter((other) => other !== word).join(' '))
    }))
  })
  if (variants.length === 0) return []
  const rows = encodeRecords(preparation, [record, ...variants.map((variant) => variant.record)])
  const scores = decide({ ...svm, machines: [machine] }, rows)
  return variants
    .map(({ word }, at) => ({ word, weight: scores[0] - scores[at + 1] }))
    .filter(({ weight }) => weight !== 0)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
}
