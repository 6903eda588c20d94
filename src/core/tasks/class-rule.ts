import { findsOutliers, hasClasses } from './by-task'
import {
  classPairs,
  type DecisionRule,
  type FittedClasses,
  type FittedTarget,
  type Sigmoid
} from './fitted-target'
import type { ClassPredictions } from './predictions'
import type { TaskSettings } from './task'

/** Log-odds beyond this change no probability, and would overflow their exponential in single precision. */
export const LOG_ODDS_LIMIT = 60

function logOdds({ slope, intercept }: Sigmoid, score: number): number {
  return Math.max(-LOG_ODDS_LIMIT, Math.min(LOG_ODDS_LIMIT, slope * score + intercept))
}

export function probabilityAt(sigmoid: Sigmoid, score: number): number {
  return 1 / (1 + Math.exp(-logOdds(sigmoid, score)))
}

export function twoClasses(
  { classes }: Pick<FittedClasses, 'classes'>,
  { calibration, threshold }: DecisionRule,
  scores: Float64Array
): ClassPredictions {
  const labels = new Int32Array(scores.length)
  const probabilities = calibration && new Float64Array(2 * scores.length)
  for (let row = 0; row < scores.length; row++) {
    if (calibration && probabilities) {
      const positive = probabilityAt(calibration[0], scores[row])
      probabilities[2 * row] = 1 - positive
      probabilities[2 * row + 1] = positive
      labels[row] = Number(positive >= threshold)
    } else labels[row] = Number(scores[row] > threshold)
  }
  return { task: 'classify', classes, labels, scores, votes: null, probabilities }
}

export function manyClasses(
  { classes }: FittedClasses,
  { calibration, labelWeights }: DecisionRule,
  scores: Float64Array
): ClassPredictions {
  const count = classes.length
  const pairs = Int32Array.from(calibration ? classPairs(count).flat() : [])
  const machines = (count * (count - 1)) / 2
  const rows = scores.length / machines
  const labels = new Int32Array(rows)
  const votes = new Float64Array(rows * count)
  const probabilities = calibration && new Float64Array(rows * count)
  const sums = new Float64Array(count)
  for (let row = 0; row < rows; row++) {
    const own = scores.subarray(row * machines, (row + 1) * machines)
    let ranking: Float64Array = votes.subarray(row * count, (row + 1) * count)
    vote(own, ranking, sums)
    if (calibration && probabilities) {
      ranking = probabilities.subarray(row * count, (row + 1) * count)
      couple(pairs, calibration, own, ranking)
    }
    labels[row] = highest(ranking, labelWeights)
  }
  return { task: 'classify', classes, labels, scores: null, votes, probabilities }
}

function highest(values: Float64Array, weights?: number[]): number {
  let best = 0
  for (let label = 1; label < values.length; label++)
    if (values[label] * (weights?.[label] ?? 1) > values[best] * (weights?.[best] ?? 1)) best = label
  return best
}

/** Each row's class of the largest weight × probability. */
export function likeliest(
  { classes, labels, probabilities }: ClassPredictions,
  weights?: number[]
): Int32Array {
  const count = classes.length
  return probabilities
    ? labels.map((_, row) => highest(probabilities.subarray(row * count, (row + 1) * count), weights))
    : labels
}

/** The arctangent keeps the summed score's share under half a vote, so that it only breaks ties. */
function vote(scores: Float64Array, votes: Float64Array, sums: Float64Array): void {
  sums.fill(0)
  // In the order of `classPairs`, with no branch on a score: 150 classes have 11,175 of them.
  for (let negative = 0, machine = 0; negative < votes.length; negative++) {
    let wins = votes[negative]
    let sum = sums[negative]
    for (let positive = negative + 1; positive < votes.length; positive++) {
      const score = scores[machine++]
      const lost = +(score > 0)
      votes[positive] += lost
      sums[positive] += score
      wins += 1 - lost
      sum -= score
    }
    votes[negative] = wins
    sums[negative] = sum
  }
  for (let label = 0; label < sums.length; label++) votes[label] += Math.atan(sums[label]) / 4
}

/**
 * Pairwise coupling (Price, Knerr, Personnaz and Dreyfus, 1995). Each machine estimates the odds
 * pⱼ/pᵢ, and 1/pᵢ = 1 + Σⱼ pⱼ/pᵢ; the results are then made to add up to 1. Being a closed form, it
 * is the same in the ONNX and SQL exports.
 */
function couple(
  pairs: Int32Array,
  calibration: Sigmoid[],
  scores: Float64Array,
  probabilities: Float64Array
): void {
  for (let machine = 0; machine < scores.length; machine++) {
    const odds = Math.exp(logOdds(calibration[machine], scores[machine]))
    probabilities[pairs[2 * machine]] += odds
    probabilities[pairs[2 * machine + 1]] += 1 / odds
  }
  let total = 0
  for (let label = 0; label < probabilities.length; label++)
    total += probabilities[label] = 1 / (1 + probabilities[label])
  for (let label = 0; label < probabilities.length; label++) probabilities[label] /= total
}

export function thresholdFor(
  settings: Pick<TaskSettings, 'threshold' | 'probability'>,
  fittedTarget: FittedTarget,
  calibrated: boolean
): number {
  if (findsOutliers(fittedTarget)) return settings.threshold ?? 0
  if (!hasClasses(fittedTarget) || fittedTarget.classes.length !== 2) return 0
  // A threshold meant for probabilities says nothing about scores.
  if (settings.threshold !== null && settings.probability === calibrated) return settings.threshold
  if (!calibrated) return 0
  // Calibration restores the classes' true shares, which at ½ would undo their weights. Here w₁p = w₀(1 − p).
  return fittedTarget.weights[0] / (fittedTarget.weights[0] + fittedTarget.weights[1])
}

/** Below the votes of any class that takes part in a vote. */
const UNKNOWN_CLASS_VOTES = -1

/** A model's classes are in the target's order, so the same number of them means the same classes. */
export function alignClasses(own: ClassPredictions, classes: string[]): ClassPredictions {
  const places = own.classes.map((name) => classes.indexOf(name))
  if (places.length === classes.length && places.every((place, label) => place === label)) return own
  const widen = (values: Float64Array, absent: number): Float64Array => {
    const wide = new Float64Array(own.labels.length * classes.length).fill(absent)
    values.forEach((value, cell) => {
      wide[Math.floor(cell / places.length) * classes.length + places[cell % places.length]] = value
    })
    return wide
  }
  return {
    task: 'classify',
    classes,
    labels: own.labels.map((label) => places[label]),
    // Two classes can differ only in which is positive.
    scores: classes.length === 2 ? (own.scores?.map((score) => -score) ?? null) : null,
    votes: classes.length === 2 ? null : widen(own.votes ?? votesOfPair(own), UNKNOWN_CLASS_VOTES),
    probabilities: own.probabilities && widen(own.probabilities, 0)
  }
}

/** The votes that a single machine gives. */
function votesOfPair({ scores, labels }: ClassPredictions): Float64Array {
  return new Float64Array(2 * labels.length).map((_, cell) => {
    const towards = (cell % 2 === 1 ? 1 : -1) * (scores?.[cell >> 1] ?? 0)
    return Number(towards > 0) + Math.atan(towards) / 4
  })
}
